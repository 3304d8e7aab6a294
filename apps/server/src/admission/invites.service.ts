import { Inject, Injectable } from '@nestjs/common';
import { InviteKeys } from '#pass';
import { Refusal } from '#protocol';
import { type Entrant, EPOCH_MS, type QueueConfig, QueueStore } from '#queue';
import { SERVER_CONFIG, type ServerConfig } from '../config/server-config.ts';
import { RecentMap } from '../flow/recent-map.ts';

export interface Invitee {
  userId: string;
  lane?: string | null;
}

@Injectable()
export class InvitesService {
  private readonly keys = new RecentMap<InviteKeys>(8192);

  constructor(
    private readonly store: QueueStore,
    @Inject(SERVER_CONFIG) private readonly config: ServerConfig,
  ) {}

  async signingKey(queue: string): Promise<string> {
    return this.keysOf(await this.store.loadConfig(queue)).text;
  }

  /** Dated by Redis's clock, as removals are. */
  async issue(
    queue: string,
    invitees: Invitee[],
    ttlSeconds: number,
  ): Promise<{ userId: string; invite: string }[]> {
    const { config, now } = await this.store.queues.status(queue);
    const { lanes } = config.settings;
    const stray = invitees.findIndex(({ lane }) => lane != null && !lanes.includes(lane));
    if (stray >= 0)
      throw new Refusal('invalid_request', `visitors[${stray}].lane must be one of: ${lanes.join(', ')}.`);
    const keys = this.keysOf(config);
    return Promise.all(
      invitees.map(async ({ userId, lane }) => ({
        userId,
        invite: await keys.sign(
          { userId, lane: lane ?? undefined, issuedAtMs: EPOCH_MS + now + 1 },
          ttlSeconds,
        ),
      })),
    );
  }

  /** The entrant that an invite vouches for. The queue may have been made anew since `known` was read. */
  async redeem(known: QueueConfig, text: string): Promise<Entrant> {
    let config = known;
    const invite =
      this.keysOf(config).verify(text) ??
      this.keysOf((config = await this.store.loadConfig(known.name))).verify(text);
    if (!invite)
      throw new Refusal('unauthorized', `The invite was not signed with the key of queue "${known.name}".`);
    const { userId, lane, issuedAtMs } = invite;
    return { userId, lane, invite: { issuedAtMs, incarnation: config.incarnation } };
  }

  private keysOf({ name, incarnation }: QueueConfig): InviteKeys {
    return (
      this.keys.get(incarnation) ??
      this.keys.set(incarnation, new InviteKeys(this.config.secrets, name, incarnation))
    );
  }
}
