import { Inject, Injectable } from '@nestjs/common';
import type { Subscription } from 'rxjs';
import { type QueueConfig, QueueStore, type StoredTicket } from '#queue';
import { EstimatesService } from '../admission/estimates.service.ts';
import { SERVER_CONFIG, type ServerConfig } from '../config/server-config.ts';
import { retryAfterFailure } from '../flow/background-failure.ts';
import { TicketPresenter } from '../tickets/ticket.presenter.ts';
import { Room } from './room.ts';
import type { Audience } from './watcher.ts';

interface OpenRoom {
  room: Room;
  running: Subscription;
}

/** Keeps a room open for each queue that someone watches through this process. */
@Injectable()
export class RoomsService {
  private readonly byIncarnation = new Map<string, OpenRoom>();

  constructor(
    private readonly store: QueueStore,
    private readonly estimates: EstimatesService,
    private readonly presenter: TicketPresenter,
    @Inject(SERVER_CONFIG) private readonly config: ServerConfig,
  ) {}

  /** Returns the way to stop watching. */
  watch(audience: Audience, stored: StoredTicket): () => void {
    const { incarnation } = stored.config;
    const { room, running } = this.byIncarnation.get(incarnation) ?? this.open(stored.config);
    const stop = room.watch(audience, stored);
    return () => {
      stop();
      if (!room.isEmpty) return;
      running.unsubscribe();
      this.byIncarnation.delete(incarnation);
    };
  }

  private open(config: QueueConfig): OpenRoom {
    const room = new Room({
      config,
      feed: this.store.feed,
      presence: this.store.presence,
      estimate: (current, lane, rank) => this.estimates.etaSeconds(current, lane, rank),
      present: (stored) => this.presenter.forHolder(stored),
    });
    const opened = {
      room,
      running: room.run(retryAfterFailure(this.config.logger, 'Live ranks')).subscribe(),
    };
    this.byIncarnation.set(config.incarnation, opened);
    return opened;
  }
}
