import fc from 'fast-check';
import { isoTime } from './iso-time.ts';

it('equals toISOString', () => {
  const sameAsDate = (ms: number) => isoTime(ms) === new Date(ms).toISOString();
  fc.assert(fc.property(fc.integer({ min: 0, max: 2 ** 42 }), sameAsDate), { seed: 1, numRuns: 2000 });
});
