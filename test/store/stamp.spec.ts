import { readLuaFile } from '../../libs/queue/src/scripts/script-source.ts';
import { holderOf, useStores } from '../support/store.ts';

const { open, create, setClock, redis } = useStores();
const JOINS = 10_000;
const START = Date.parse('2027-03-01T12:00:00Z');

const CLOCKS = {
  frozen: () => START,
  'stepping back': (round: number) => START - round * 60_000,
};

/** Joins in 100 rounds of 100 over two stores, and asserts that the order of arrival is the order of the line. */
async function expectArrivalOrder(clock: (round: number) => number, lua?: Record<string, string>) {
  const [first, second] = [await open(lua), await open(lua)];
  const queue = await create(first);
  const tickets = [];
  for (let round = 0; round < JOINS / 100; round++) {
    await setClock(clock(round));
    const { visitors } = round % 2 ? first : second;
    tickets.push(...(await Promise.all(Array.from({ length: 100 }, () => visitors.join(queue, {})))));
  }
  const keys = tickets.map(({ key }) => key);
  const scores = (await redis().zmscore(`fairline:{${queue}}:lane:general`, ...keys)).map(Number);
  expect(scores.filter((score, i) => i > 0 && score <= (scores[i - 1] as number))).toHaveLength(0);

  const inOrder = Array.from({ length: JOINS }, (_, i) => i + 1);
  const reread = await Promise.all(tickets.map((ticket) => first.visitors.read(queue, holderOf(ticket))));
  expect(reread.map(({ rank }) => rank)).toEqual(inOrder);
  expect(tickets.map(({ rank }) => rank)).toEqual(inOrder);
}

describe.each(Object.entries(CLOCKS))('with the clock %s', (_, clock) => {
  it('gives 10,000 joins rising scores and ranks in order of arrival', () => expectArrivalOrder(clock));

  it('fails that same check when the score is a plain timestamp', async () => {
    const plainScore = `${readLuaFile('lib/stamp')}\nscoreOfKey = function() return nowMs() end\n`;
    await expect(expectArrivalOrder(clock, { 'lib/stamp': plainScore })).rejects.toThrow(/Expected length/);
  });
});
