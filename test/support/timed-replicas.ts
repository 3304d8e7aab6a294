import { QueueApi } from './api.ts';
import { type Replica, startReplica } from './replica.ts';
import { useStores } from './store.ts';

const NO_OUTAGES = `local function presenceTime(tally, _, now)
  tally.beatAt = math.max(tally.beatAt, now)
  return now
end
`;

/**
 * Replicas whose scripts read the clock that `setClock` sets, and take no leap of it for an outage. Their Redis is
 * private, since a replica tends every queue that it finds.
 */
export function useTimedReplicas(count: number) {
  const replicas: Replica[] = [];
  // Hooks run in this order, so the replicas stop before their Redis.
  afterAll(() => Promise.all(replicas.map((replica) => replica.stop())));
  const stores = useStores();

  beforeAll(async () => {
    const lua = { 'lib/clock.lua': stores.settableClock, 'lib/presence.lua': NO_OUTAGES };
    const start = async () => replicas.push(await startReplica({ redisUrl: stores.redisUrl(), lua }));
    await Promise.all(Array.from({ length: count }, start));
  });

  return {
    setClock: stores.setClock,
    openStore: () => stores.open({ 'lib/presence': NO_OUTAGES }),
    /** A queue that is yet to be created, through each replica. */
    unusedQueue: (): QueueApi[] => {
      const name = `q-${crypto.randomUUID()}`;
      return replicas.map(({ url }) => new QueueApi(url, name));
    },
  };
}
