import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import {
  concatMap,
  groupBy,
  merge,
  mergeMap,
  NEVER,
  type Observable,
  Subject,
  type Subscription,
  takeUntil,
} from 'rxjs';
import { isQueueGone, QueueStore } from '#queue';
import { EstimatesService } from '../admission/estimates.service.ts';
import { SERVER_CONFIG, type ServerConfig } from '../config/server-config.ts';
import { retryAfterFailure } from '../flow/background-failure.ts';
import { workLoop } from '../flow/work-loop.ts';

const DISCOVER_EVERY_MS = 5000;
const GAP_MS = 25;
const AUDIT_PAUSE_MS = 10;

/**
 * Runs each queue's timed work when it falls due. Every replica does this for every queue, so there is no
 * leader to lose; the one that makes something due is simply the first to know.
 */
@Injectable()
export class UpkeepService implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly discovered$ = new Subject<string>();
  private readonly auditDue$ = new Subject<string>();
  private readonly tended = new Map<string, Subject<void>>();
  private running: Subscription | undefined;

  constructor(
    private readonly store: QueueStore,
    private readonly estimates: EstimatesService,
    @Inject(SERVER_CONFIG) private readonly config: ServerConfig,
  ) {}

  onApplicationBootstrap(): void {
    const onError = retryAfterFailure(this.config.logger, 'The upkeep');
    const tending$ = merge(this.discovered$, this.store.upkeepWakes$).pipe(
      groupBy((queue) => queue, { duration: ({ key }) => this.goneOf(key) }),
      mergeMap((wake$) =>
        workLoop({ step: () => this.tend(wake$.key), wake$, gapMs: GAP_MS, onError }).pipe(
          takeUntil(this.goneOf(wake$.key)),
        ),
      ),
    );
    const discovery$ = workLoop({ step: () => this.discover(), wake$: NEVER, gapMs: 0, onError });
    const audits$ = this.auditDue$.pipe(
      concatMap((queue) => this.store.audit.run(queue, AUDIT_PAUSE_MS).catch(onError)),
    );
    this.running = merge(tending$, discovery$, audits$).subscribe();
  }

  onModuleDestroy(): void {
    this.running?.unsubscribe();
  }

  private goneOf(queue: string): Observable<void> {
    const gone$ = this.tended.get(queue) ?? new Subject<void>();
    this.tended.set(queue, gone$);
    return gone$;
  }

  private async discover(): Promise<number> {
    for (const queue of await this.store.queues.names()) {
      if (!this.tended.has(queue)) this.discovered$.next(queue);
    }
    return DISCOVER_EVERY_MS;
  }

  private async tend(queue: string): Promise<number> {
    try {
      const { config, flow, dueInMs, audit } = await this.store.queues.upkeep(queue);
      this.estimates.observe(config, flow);
      if (audit) this.auditDue$.next(queue);
      return dueInMs;
    } catch (error) {
      if (!isQueueGone(error)) throw error;
      const gone$ = this.tended.get(queue);
      this.tended.delete(queue);
      this.estimates.forget(queue);
      gone$?.next();
      await this.store.queues.releaseIfGone(queue);
      return Infinity;
    }
  }
}
