import { defer, NEVER } from 'rxjs';
import { Room, type RoomOptions } from './room.ts';

it('keeps one subscription to the wakes through all its steps', async () => {
  let [subscriptions, steps] = [0, 0];
  const wakes$ = defer(() => {
    subscriptions++;
    return NEVER;
  });
  const feed: RoomOptions['feed'] = { wakes: () => wakes$, follow: () => Promise.reject(new Error('down')) };
  const room = new Room({ feed, config: { name: 'sale' } } as RoomOptions);
  await new Promise<void>((resolve) => {
    const running = room
      .run(() => {
        if (++steps === 3) resolve(running.unsubscribe());
        return 1;
      })
      .subscribe();
  });
  expect(subscriptions).toBe(1);
});
