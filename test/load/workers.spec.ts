import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { bodyOf, send } from '../support/api.ts';
import { freePort, type TestProcess } from '../support/processes.ts';
import { ADMIN_TOKEN, SECRET } from '../support/replica.ts';
import { Standalone } from '../support/standalone.ts';
import { until } from '../support/wait.ts';

const TWO = { FAIRLINE_WORKERS: '2' };
/** Each request then goes to the next worker. */
const NEW_CONNECTION = { headers: { connection: 'close' } };

let home: Standalone;
beforeEach(() => {
  home = new Standalone();
});
afterEach(() => home.dispose());

function workerPids(server: TestProcess) {
  return [...server.output().matchAll(/"workerPid":(\d+),"msg":"Worker listening"/g)].map(([, pid]) =>
    Number(pid),
  );
}

test('workers share one port, Redis and set of metrics, are replaced, and stop with the first process', async () => {
  const server = await home.start(TWO);
  const joinsCounted = async () => {
    const options = { ...NEW_CONNECTION, token: home.read('admin-token') };
    const text = await bodyOf(send<string>('GET', `${server.url}/metrics`, options));
    return Number(/duration_seconds_count\{route="join"\} (\d+)/.exec(text)?.[1]);
  };
  const join = () => bodyOf(server.demo.visitor('POST', '/tickets', NEW_CONNECTION));
  for (let rank = 1; rank <= 6; rank++) expect(await join()).toMatchObject({ rank });
  expect([await joinsCounted(), await joinsCounted()]).toEqual([6, 6]);

  expect(workerPids(server)).toHaveLength(2);
  for (const pid of workerPids(server)) process.kill(pid, 'SIGKILL');
  await until(() => workerPids(server).length === 4);
  expect(await join()).toMatchObject({ rank: 7 });
  expect(await joinsCounted()).toBe(7);

  const pids = [...workerPids(server), home.redisPid];
  expect(await server.kill('SIGTERM')).toBe(0);
  for (const pid of pids) expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  expect(server.output().match(/Fairline is listening/g)).toHaveLength(1);
});

test('workers end when the first process is killed', async () => {
  const server = await home.start(TWO);
  expect(workerPids(server)).toHaveLength(2);
  // This waits for the end of the output, which each worker holds open for as long as it lives.
  await server.kill('SIGKILL');
  await expect(fetch(`${server.url}/healthz`)).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } });
});

test('a failed start gives the same one line with workers as without', async () => {
  const taken = createServer().listen(0, '127.0.0.1');
  await once(taken, 'listening');
  const named = { FAIRLINE_SECRET: SECRET, FAIRLINE_ADMIN_TOKEN: ADMIN_TOKEN, FAIRLINE_LOG_LEVEL: 'error' };
  const port = String((taken.address() as AddressInfo).port);
  const REDIS_URL = `redis://127.0.0.1:${await freePort()}`;
  const [alone, withWorkers, portTaken] = [
    home.launch({ ...named, REDIS_URL }),
    home.launch({ ...named, ...TWO, REDIS_URL }),
    home.launch({ ...named, ...TWO, PORT: port }),
  ] as const;
  const codes = await Promise.all([alone, withWorkers, portTaken].map((each) => each.exited()));
  taken.close();
  expect(codes).toEqual([1, 1, 1]);
  expect(alone.output()).toMatch(/^REDIS_URL .*\n$/);
  expect(withWorkers.output()).toBe(alone.output());
  expect(portTaken.output()).toMatch(/^PORT \d+ is already in use.*\n$/);
});
