import { Redis } from 'ioredis';
import { defaultSettings } from '#protocol';
import { type Holder, QueueStore } from '#queue';
import { readLuaFile } from '../../libs/queue/src/scripts/script-source.ts';
import { EPOCH_MS } from '../../libs/queue/src/tickets/ticket-id.ts';
import { holderOf, settableClockAt } from '../support/store.ts';

const SECONDS = 3600;
const CLOCK_KEY = 'screenshots:clock';

/** A rush, a second one, and a trickle throughout. */
function arrivalsAt(second: number): number {
  const rush = (peak: number, width: number) => Math.exp(-(((second - peak) / width) ** 2));
  return Math.round((1.3 + 8 * rush(600, 260) + 4.5 * rush(2500, 300)) * (0.3 + 1.4 * Math.random()));
}

/** Runs the hour of a sale that ends now through the real scripts, on a clock that it winds. */
export async function playSale(url: string, name: string): Promise<void> {
  const redis = new Redis(url);
  const store = await QueueStore.open({
    address: { url },
    log: { info: () => undefined, warn: console.warn },
    readLua: (file) => (file === 'lib/clock' ? settableClockAt(CLOCK_KEY) : readLuaFile(file)),
  });
  const wind = (second: number) => redis.set(CLOCK_KEY, Date.now() - (SECONDS - second) * 1000 - EPOCH_MS);
  try {
    await wind(0);
    await store.queues.create(name, {
      ...defaultSettings(name),
      title: 'Moonrise: the first pressing',
      ratePerMinute: 120,
      capacity: 500,
      visitSeconds: 200,
      awaySeconds: null,
      claimSeconds: null,
      publicBoard: true,
    });
    const holders: Holder[] = [];
    for (let second = 1; second <= SECONDS; second++) {
      await wind(second);
      const entrants = Array.from({ length: arrivalsAt(second) }, () => ({}));
      if (entrants.length > 0) holders.push(...(await store.admin.join(name, entrants)).map(holderOf));
      const restless = Math.random() < 0.3 && holders.at(-1 - Math.floor(Math.random() * 1000));
      if (restless) await store.visitors.leave(name, restless);
      await store.queues.upkeep(name);
    }
  } finally {
    store.close();
    redis.disconnect();
  }
}
