import type { Ticket } from '#protocol';
import type { StoredTicket } from '#queue';
import { Room } from '../../apps/server/src/live/room.ts';
import { holderOf, useStores } from '../support/store.ts';
import { until } from '../support/wait.ts';

const { open, create, redis } = useStores();

/** A room that moves along the feed only when the test says so, over a line of ten. */
async function setUp() {
  const store = await open();
  const queue = await create(store);
  const tickets = await store.admin.join(queue, new Array<object>(10).fill({}));
  const at = (rank: number) => tickets[rank - 1] as StoredTicket;
  const room = new Room({
    config: at(1).config,
    feed: store.feed,
    presence: store.presence,
    estimate: () => null,
    present: ({ rank, state }) => ({ rank, state, etaSeconds: null }) as Ticket,
  });
  const watch = (stored: StoredTicket) => {
    const told: { rank?: number | null; state?: string } = {};
    const tell = (news: object) => void Object.assign(told, news);
    room.watch(
      {
        ticket: tell,
        rank: tell,
        queue: () => undefined,
        isBehind: () => false,
        drop: () => tell({ state: 'dropped' }),
      },
      stored,
    );
    return told;
  };
  const settle = async (isDone: () => boolean) => {
    const errors: unknown[] = [];
    const running = room.run((error) => errors.push(error)).subscribe();
    await until(isDone).finally(() => running.unsubscribe());
    expect(errors).toEqual([]);
  };
  const leave = (rank: number) => store.visitors.leave(queue, holderOf(at(rank)));
  const read = (rank: number) => store.visitors.read(queue, holderOf(at(rank)));
  return { queue, store, room, at, watch, settle, leave, read };
}

it('corrects a first rank that was read at an older version than the room has applied', async () => {
  const { room, at, watch, settle, leave, read } = await setUp();
  const early = watch(at(10));
  const stale = await read(8);
  await leave(1);
  await leave(2);
  await room.follow();

  const late = watch(stale);
  expect(late.rank).toBe(8);
  await leave(3);
  await settle(() => early.rank === 7 && late.rank === 5);
});

it('does not apply a change twice to a first rank that was read at a newer version', async () => {
  const { room, at, watch, settle, leave, read } = await setUp();
  const early = watch(at(10));
  await room.follow();
  await leave(1);
  await leave(2);

  const late = watch(await read(8));
  expect(late.rank).toBe(6);
  await leave(3);
  await settle(() => early.rank === 7 && late.rank === 5);
});

it('reads every rank again when the feed has lost an entry', async () => {
  const { queue, store, room, at, watch, settle, leave } = await setUp();
  const [front, back] = [watch(at(1)), watch(at(10))];
  await room.follow();
  await store.admin.drain(queue, { count: 2 });
  await leave(5);
  await redis().xtrim(`fairline:{${queue}}:feed`, 'MAXLEN', 1);
  await settle(() => front.state === 'admitted' && back.rank === 7);
});
