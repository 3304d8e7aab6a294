import { Redis } from 'ioredis';
import { defaultSettings, type QueueSettings } from '#protocol';
import { type Holder, QueueStore, type StoredTicket } from '#queue';
import { readLuaFile } from '../../libs/queue/src/scripts/script-source.ts';
import { EPOCH_MS } from '../../libs/queue/src/tickets/ticket-id.ts';
import { startRedis } from './redis.ts';

const log = { info: () => undefined, warn: () => undefined };

export function holderOf({ config, key, nonce }: StoredTicket): Holder {
  return { incarnation: config.incarnation, key, nonce };
}

/** A lib/clock.lua that reads the time from a key. */
export function settableClockAt(key: string): string {
  return `local function nowMs() return tonumber(redis.call('GET', '${key}')) end\n`;
}

/** Stores on a private Redis, where no replica tends their queues by the real clock, for tests that look below the API or set the scripts' clock. */
export function useStores(startServer = startRedis) {
  const clockKey = `fairline-test:clock:${crypto.randomUUID()}`;
  const settableClock = settableClockAt(clockKey);
  const stores: QueueStore[] = [];
  const queues: string[] = [];
  let server: Awaited<ReturnType<typeof startRedis>>;
  let redis: Redis;

  const setClock = async (time: number | string) => {
    await redis.set(clockKey, new Date(time).getTime() - EPOCH_MS);
  };
  /** A store whose clock stands wherever `setClock` put it. `lua` replaces further helpers. */
  const open = async (lua: Record<string, string> = {}) => {
    const sources: Record<string, string> = { 'lib/clock': settableClock, ...lua };
    const readLua = (name: string) => sources[name] ?? readLuaFile(name);
    const store = await QueueStore.open({ address: { url: server.url }, log, readLua });
    stores.push(store);
    return store;
  };
  const create = async (store: QueueStore, settings: Partial<QueueSettings> = {}) => {
    const name = `q-${crypto.randomUUID()}`;
    await store.queues.create(name, { ...defaultSettings(name), ...settings });
    queues.push(name);
    return name;
  };

  beforeAll(async () => {
    server = await startServer();
    redis = new Redis(server.url);
  });
  beforeEach(() => setClock(Date.now()));
  afterEach(async () => {
    for (const name of queues.splice(0)) await stores[0]?.queues.delete(name, true).catch(() => undefined);
    for (const store of stores.splice(0)) store.close();
  });
  afterAll(async () => {
    await redis.del(clockKey);
    redis.disconnect();
    await server.stop();
  });
  return { open, create, setClock, settableClock, redis: () => redis, redisUrl: () => server.url };
}
