import {
  audit,
  connect,
  filter,
  map,
  merge,
  mergeMap,
  Observable,
  type OperatorFunction,
  Subject,
} from 'rxjs';
import { Refusal } from '#protocol';

const MAX_BATCH = 64;

/** Emits once the event loop has read every request that has already arrived. It is not a timer. */
const turnEnd$ = new Observable<void>((subscriber) => {
  const immediate = setImmediate(() => subscriber.next());
  return () => clearImmediate(immediate);
});

/**
 * Gathers requests into batches of one queue each, in order of arrival. A full batch goes at once, so that Redis
 * works on it while the next is read; the others go when `flush$` next emits.
 */
export function batchByQueue<T extends { queue: string }>(
  flush$: Observable<unknown>,
  maxBatch: number,
): OperatorFunction<T, T[]> {
  return connect((requests$) => {
    const filling = new Map<string, T[]>();
    const fill = (request: T): T[] => {
      const batch = filling.get(request.queue) ?? [];
      if (batch.push(request) === maxBatch) filling.delete(request.queue);
      else if (batch.length === 1) filling.set(request.queue, batch);
      return batch;
    };
    const takeAll = (): T[][] => {
      const batches = [...filling.values()];
      filling.clear();
      return batches;
    };
    return merge(
      requests$.pipe(
        map(fill),
        filter((batch) => batch.length === maxBatch),
      ),
      requests$.pipe(
        audit(() => flush$),
        mergeMap(takeAll),
      ),
    );
  });
}

interface Pending<In, Out> {
  queue: string;
  input: In;
  resolve: (output: Out) => void;
  reject: (error: unknown) => void;
}

/** Answers a batch: an output or a refusal for each input, in order. */
type Commit<In, Out> = (queue: string, inputs: In[]) => Promise<(Out | Refusal)[]>;

/** Sends requests that arrive together to Redis as one call. One's refusal does not affect the others. */
export class GroupCommit<In, Out> {
  private readonly requests$ = new Subject<Pending<In, Out>>();
  private readonly maxPending: number;
  private pending = 0;

  constructor(commit: Commit<In, Out>, maxPending: number) {
    this.maxPending = maxPending;
    this.requests$
      .pipe(
        batchByQueue(turnEnd$, MAX_BATCH),
        mergeMap((batch) => this.settle(batch, commit)),
      )
      .subscribe();
  }

  submit(queue: string, input: In): Promise<Out> {
    if (this.pending >= this.maxPending) {
      return Promise.reject(
        new Refusal('unavailable', 'This server is overloaded. Retry with the same key.'),
      );
    }
    this.pending++;
    return new Promise((resolve, reject) => this.requests$.next({ queue, input, resolve, reject }));
  }

  private async settle(batch: Pending<In, Out>[], commit: Commit<In, Out>): Promise<void> {
    try {
      const inputs = batch.map(({ input }) => input);
      const outputs = await commit((batch[0] as Pending<In, Out>).queue, inputs);
      batch.forEach(({ resolve, reject }, i) => {
        const output = outputs[i] as Out | Refusal;
        if (output instanceof Refusal) reject(output);
        else resolve(output);
      });
    } catch (error) {
      for (const { reject } of batch) reject(error);
    } finally {
      this.pending -= batch.length;
    }
  }
}
