import { flood, MEMORY_BOUND_MB, served } from './overload/flood.ts';

test('a flood of newcomers is shed before holders, spares the gate and the admin, and passes', async () => {
  const result = await flood({
    cpuShare: 0.15,
    connections: 4000,
    pipelines: false,
    seconds: 5,
    calmSeconds: 1,
  });
  const { newcomers, holders, exempt, after } = result;

  expect(Object.keys(newcomers.replyMs)).toEqual(['201', '503']);
  expect(served(holders).length / holders.sent).toBeGreaterThan(served(newcomers).length / newcomers.sent);
  expect(served(exempt)).toHaveLength(exempt.offered);
  expect(after.flatMap(served).length).toBeGreaterThan(0);
  expect(result.peakMemoryMb).toBeLessThan(MEMORY_BOUND_MB);
  expect(result).toMatchObject({ surplus: 0, exitCode: 0 });
});
