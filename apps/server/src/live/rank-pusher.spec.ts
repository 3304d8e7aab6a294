import type { StoredTicket } from '#queue';
import { RankPusher } from './rank-pusher.ts';
import { type Audience, Watcher } from './watcher.ts';

function watcherAt(rank: number, isBehind = () => false) {
  const told: number[] = [];
  const audience = { rank: (update) => void told.push(update.rank), isBehind } as Audience;
  return Object.assign(new Watcher(audience, {} as StoredTicket), { rank, told });
}

it('refreshes the front sooner than the back', () => {
  const [front, back, pusher] = [watcherAt(1000), watcherAt(5000), new RankPusher(() => null)];
  for (const nowMs of [0, 200, 1000]) {
    pusher.push([front, back], nowMs);
    front.rank--;
    back.rank--;
  }
  expect([front.told, back.told]).toEqual([
    [1000, 999, 998],
    [5000, 4998],
  ]);
});

it('gives a slow reader only the latest rank', () => {
  let behind = true;
  const [slow, pusher] = [watcherAt(9, () => behind), new RankPusher(() => null)];
  expect(pusher.push([slow], 0)).toBeLessThan(Infinity);
  [slow.rank, behind] = [3, false];
  expect(pusher.push([slow], 500)).toBe(Infinity);
  expect(slow.told).toEqual([3]);
});

it.each([
  ['front', 1, 300],
  ['back', 2000, 150],
])('reaches all of the %s although everyone is due again at every pass', (_name, first, length) => {
  const [line, pusher] = [
    Array.from({ length }, (_, i) => watcherAt(first + 3 + i)),
    new RankPusher(() => null),
  ];
  for (const nowMs of [0, 1000, 2000]) {
    expect(pusher.push(line, nowMs)).toBe(0);
    for (const watcher of line) watcher.rank--;
  }
  expect(line.filter(({ told }) => told.length !== 1)).toEqual([]);
});
