import assert from 'node:assert/strict';
import { adminRequest } from '../contenders/fairline.contender.ts';
import type { Line } from '../line.ts';
import type { Prepare } from './workload.ts';

// These loads use tickets up, so each has a stock of this many for each second of a round, and takes each once.
const LEAVES_PER_SECOND = 15_000;
const DRAINED_PER_SECOND = 40_000;

const DRAIN_COUNT = 100;
const DRAIN_CONNECTIONS = 4;

async function expectLine({ api, places }: Line): Promise<void> {
  assert.equal((await api.describe()).counts.waiting, places.length);
  assert.equal((await api.page({ limit: '1' })).tickets[0]?.id, places[0]?.id);
}

/** Visitors leave from all along the line. */
export const leaves: Prepare = async ([line], seconds) => {
  const stock = await line.stock(LEAVES_PER_SECOND * seconds);
  const requests = stock.lines.flatMap((stocked) => {
    const leavers = stocked.scattered(stock.each);
    const ranks = new Set(leavers.map(({ rank }) => rank));
    stocked.places = stocked.places.filter((_, index) => !ranks.has(index + 1));
    return leavers.map((place) => ({ ...line.room.readRequest(stocked.queue, place), method: 'DELETE' }));
  });
  return {
    requests,
    once: true,
    async sample() {
      const joined = await line.api.join();
      const { id, state } = await line.api.leave(joined);
      assert.deepEqual([id, state], [joined.id, 'left']);
    },
    async finish() {
      for (const stocked of stock.lines) await expectLine(stocked);
      await stock.release();
    },
  };
};

/** An admin admits 100 at a time. */
export const drains: Prepare = async ([line], seconds) => {
  const stock = await line.stock(DRAINED_PER_SECOND * seconds);
  const requests = stock.lines.flatMap((stocked) => {
    stocked.places.splice(0, stock.each);
    const request = adminRequest('POST', `${stocked.queue}/drain`, { count: DRAIN_COUNT });
    return Array.from({ length: stock.each / DRAIN_COUNT }, () => request);
  });
  let sampled = 0;
  return {
    requests,
    once: true,
    connections: DRAIN_CONNECTIONS,
    ticketsPerRequest: DRAIN_COUNT,
    async sample() {
      await line.add(1);
      const { admitted } = await line.api.drain(1);
      sampled++;
      assert.deepEqual(
        admitted.map(({ state }) => state),
        ['admitted'],
      );
    },
    async finish() {
      line.places.splice(0, sampled);
      for (const stocked of new Set([line, ...stock.lines])) await expectLine(stocked);
      await stock.release();
    },
  };
};
