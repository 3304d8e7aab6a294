import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { parseCookie } from 'cookie';
import type { FastifyReply } from 'fastify';
import { privateCookie, visitCookieName } from '../../gate/visit-cookie.ts';

/**
 * A key is in its cookie's name. Tabs that open together are each given one, none overwrites another, and all join
 * with the oldest, which a browser lists first.
 */
const KEY_PREFIX = 'fairline-key.';
const KEY_LENGTH = 24;

export function placeCookieName(queue: string): string {
  return `fairline-place.${queue}`;
}

/** The cookies that hold one browser's place in one queue. */
export class PlaceCookies {
  /** The idempotency key. Having one shows that the browser keeps cookies. */
  readonly key: string | undefined;
  token: string | undefined;
  startRank: number;
  private readonly placeName: string;

  constructor(
    private readonly queue: string,
    private readonly reply: FastifyReply,
    private readonly secure: boolean,
  ) {
    const cookies = parseCookie(reply.request.headers.cookie ?? '');
    this.placeName = placeCookieName(queue);
    this.key = Object.keys(cookies)
      .find((name) => name.startsWith(KEY_PREFIX) && name.length === KEY_PREFIX.length + KEY_LENGTH)
      ?.slice(KEY_PREFIX.length);
    const [, startRank = 0, token] = /^(\d{1,10})\.(.+)$/.exec(cookies[this.placeName] ?? '') ?? [];
    this.token = token;
    this.startRank = Number(startRank);
  }

  /** What the page's forms carry. Another site can read neither it nor the key. */
  get proof(): string | undefined {
    return this.key && hash('sha256', `proof ${this.key}`, 'base64url');
  }

  isProvenBy(given: string | null): boolean {
    const { proof } = this;
    return !!proof && timingSafeEqual(hash('sha256', proof, 'buffer'), hash('sha256', given ?? '', 'buffer'));
  }

  offerKey(): void {
    this.set(KEY_PREFIX + randomBytes(KEY_LENGTH).toString('base64url').slice(0, KEY_LENGTH), '1');
  }

  keepPlace(token: string, rank: number | null): void {
    const startRank = Math.max(rank ?? 0, token === this.token ? this.startRank : 0);
    if (token === this.token && startRank === this.startRank) return;
    [this.token, this.startRank] = [token, startRank];
    this.set(this.placeName, `${startRank}.${token}`);
  }

  keepVisit(visit: string): void {
    this.set(visitCookieName(this.queue), visit);
  }

  private set(name: string, value: string): void {
    void this.reply.header('set-cookie', privateCookie(name, value, this.secure));
  }
}
