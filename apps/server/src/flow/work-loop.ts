import {
  asyncScheduler,
  catchError,
  defer,
  delay,
  forkJoin,
  ignoreElements,
  merge,
  NEVER,
  type Observable,
  type ObservableInput,
  of,
  repeat,
  type SchedulerLike,
  shareReplay,
  switchMap,
  take,
  timer,
} from 'rxjs';

export interface WorkLoop {
  /** Does one bounded piece of work and gives the milliseconds until the next is due, or Infinity. */
  step: () => ObservableInput<number>;
  /** Brings the next step forward. A wake during a step is not lost. */
  wake$: Observable<unknown>;
  /** The least pause between a step and one that a wake brings forward. */
  gapMs: number;
  /** Handles a failed step and gives the milliseconds until the next try. */
  onError: (error: unknown) => number;
}

/** Runs steps one after another, the first at once, for as long as it is subscribed. */
export function workLoop(
  { step, wake$, gapMs, onError }: WorkLoop,
  scheduler: SchedulerLike = asyncScheduler,
): Observable<never> {
  const round$ = defer(() => {
    const dueInMs$ = defer(step).pipe(
      catchError((error: unknown) => of(onError(error))),
      shareReplay(1),
    );
    const woken$ = forkJoin([wake$.pipe(take(1)), dueInMs$.pipe(delay(gapMs, scheduler))]);
    const due$ = dueInMs$.pipe(switchMap((ms) => (ms === Infinity ? NEVER : timer(ms, scheduler))));
    return merge(woken$, due$).pipe(take(1));
  });
  return round$.pipe(repeat(), ignoreElements());
}
