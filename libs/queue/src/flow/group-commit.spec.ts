import { map } from 'rxjs';
import { TestScheduler } from 'rxjs/testing';
import { Refusal } from '#protocol';
import { batchByQueue, GroupCommit } from './group-commit.ts';

it('gathers what arrives within a turn by queue, in order, up to the batch size', () => {
  new TestScheduler((actual, wanted) => expect(actual).toEqual(wanted)).run(
    ({ hot, cold, expectObservable }) => {
      const batches$ = hot('(abXc)----d').pipe(
        map((name) => ({ name, queue: name === 'X' ? 'other' : 'one' })),
        batchByQueue(cold('-f'), 2),
        map((batch) => batch.map(({ name }) => name).join('')),
      );
      expectObservable(batches$).toBe('p(qr)------s', { p: 'ab', q: 'X', r: 'c', s: 'd' });
    },
  );
});

it('lets neither a refusal nor a failed batch affect other requests, and refuses past its cap', async () => {
  const commit = new GroupCommit<number, number>(
    (queue, inputs) =>
      queue === 'broken'
        ? Promise.reject(new Error('lost'))
        : Promise.resolve(inputs.map((n) => (n < 0 ? new Refusal('queue_full', 'full') : n * 2))),
    3,
  );
  const outcomes = [
    commit.submit('q', -1),
    commit.submit('broken', 1),
    commit.submit('q', 2),
    commit.submit('q', 3),
  ];
  const settled = await Promise.all(
    outcomes.map((outcome) => outcome.catch((error: Error) => error.message)),
  );
  expect(settled).toEqual(['full', 'lost', 4, expect.stringContaining('overloaded')]);
  expect(await commit.submit('q', 5)).toBe(10);
});
