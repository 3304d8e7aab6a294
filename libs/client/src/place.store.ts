import { FairlineError } from './client.error.ts';
import { sleep } from './delay.ts';

/**
 * Where a visitor's key and token are kept. Clients that share a storage share a place.
 *
 * @example
 * const storage: PlaceStorage = sessionStorage; // one place for each tab
 */
export interface PlaceStorage {
  getItem(name: string): string | null | undefined;
  setItem(name: string, value: string): void;
}

/** How long one tab's write to localStorage usually needs to reach the others. */
const SETTLE_MS = 100;

function defaultStorage(): PlaceStorage {
  if (typeof document !== 'undefined') return localStorage;
  const items = new Map<string, string>();
  return { getItem: (name) => items.get(name), setItem: (name, value) => void items.set(name, value) };
}

/** Sorts by age. Unlike `randomUUID`, `getRandomValues` exists on plain-http origins. */
function newKey(): string {
  return [Date.now(), ...crypto.getRandomValues(new Uint32Array(4))].join('-');
}

/** The idempotency key and the token that hold one visitor's place in one queue. */
export class PlaceStore {
  private readonly prefix: string;
  private storage: PlaceStorage | undefined;
  /** The key that this client has sent, which may therefore hold a ticket. */
  private sentKey: string | undefined;

  constructor(queueUrl: string, storage: PlaceStorage | undefined) {
    this.prefix = `fairline:${queueUrl}:`;
    this.storage = storage;
  }

  get token(): string {
    return this.read('token');
  }

  set token(token: string) {
    this.write('token', token);
  }

  /** The invite that the stored token was got with, if any. */
  get invite(): string {
    return this.read('invite');
  }

  set invite(invite: string) {
    if (invite !== this.invite) this.write('invite', invite);
  }

  /** The key to join with. It is stored first, so that a reload repeats a join whose reply was lost. */
  async key(): Promise<string> {
    if (!this.sentKey && !this.read('key')) {
      this.write('key', newKey());
      // Tabs that open together each write a key, and all take the one that remains.
      await sleep(SETTLE_MS);
    }
    return (this.sentKey ??= this.read('key') || newKey());
  }

  /**
   * localStorage has no lock, so two tabs can still end up with two keys. The older key wins in both: this puts
   * ours back with its token, or answers true, and then the caller owes {@link yieldKey}.
   */
  isOutranked(token: string): boolean {
    const stored = this.read('key');
    if (!this.sentKey || stored === this.sentKey) return false;
    if (stored && stored < this.sentKey) return true;
    this.write('key', this.sentKey);
    this.token = token;
    return false;
  }

  yieldKey(): void {
    this.sentKey = undefined;
  }

  private read(item: string): string {
    return this.use((storage) => storage.getItem(this.prefix + item)) ?? '';
  }

  private write(item: string, value: string): void {
    this.use((storage) => {
      storage.setItem(this.prefix + item, value);
    });
  }

  /** Falling back to memory would take a new place at each reload, so blocked storage is an error. */
  private use<T>(action: (storage: PlaceStorage) => T): T {
    try {
      return action((this.storage ??= defaultStorage()));
    } catch (cause) {
      throw new FairlineError(
        'storage_unavailable',
        'Storage is blocked or full, so a place cannot be kept.',
        {
          cause,
        },
      );
    }
  }
}
