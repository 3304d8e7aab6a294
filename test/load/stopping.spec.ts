import { QueueApi } from '../support/api.ts';
import { type Replica, startReplica } from '../support/replica.ts';
import { Standalone } from '../support/standalone.ts';
import { until } from '../support/wait.ts';
import { watch } from '../support/watcher.ts';
import { head, RawClient, UPGRADE } from './raw-client.ts';

let replica: Replica | undefined;
afterEach(() => replica?.stop());

test('at the deadline it gives up on a request, and still leaves no worker or Redis behind', async () => {
  const home = new Standalone();
  try {
    const server = await home.start({ FAIRLINE_WORKERS: '2' });
    const { redisPid } = home;
    const frozenWorker = Number(/"workerPid":(\d+)/.exec(server.output())?.[1]);
    process.kill(frozenWorker, 'SIGSTOP');
    const unfinished = head('POST /v1/queues/demo/tickets', 'content-length: 2', 'expect: 100-continue');
    const clients = [1, 2].map(() => new RawClient({ port: Number(new URL(server.url).port) }, unfinished));
    await until(() => clients.some(({ received }) => received.includes('100 Continue')));

    expect(await server.kill('SIGTERM')).toBe(1);
    expect(server.output()).toContain('Still not stopped after 8000 ms');
    expect(() => process.kill(frozenWorker, 0)).toThrow('ESRCH');
    expect(() => process.kill(redisPid, 0)).toThrow('ESRCH');
  } finally {
    await home.dispose();
  }
});

test('after SIGTERM it fails readiness, serves on, and closes sockets a few at a time', async () => {
  const server = (replica = await startReplica({ env: { FAIRLINE_STOP_DELAY_SECONDS: '3' } }));
  const queue = new QueueApi(server.url);
  await queue.create();
  const watchers = await Promise.all((await queue.fill(300)).map((ticket) => watch(server, ticket)));
  const closings = watchers.map(({ socket }) => new Promise((resolve) => socket.once('disconnect', resolve)));
  const allClosedMs = Promise.all(closings).then(() => performance.now());

  const signalledMs = performance.now();
  const exited = server.kill('SIGTERM');
  await server.waitFor(/Stopping/);
  expect((await fetch(`${server.url}/readyz`)).status).toBe(503);
  expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
  const joined = await queue.visitor<{ queue: string; token: string }>('POST', '/tickets');
  expect(joined).toMatchObject({ status: 201, headers: { connection: 'close' } });
  await expect(watch(server, joined.body)).rejects.toMatchObject({ code: 'unavailable' });

  expect(new Set(await Promise.all(closings))).toEqual(new Set(['transport close']));
  // A lower bound, which a busy machine cannot break.
  expect((await allClosedMs) - signalledMs).toBeGreaterThan(500);
  expect(await exited).toBe(0);
});

test('neither an unused connection nor a socket that never says goodbye holds up the stop', async () => {
  replica = await startReplica();
  await new RawClient(replica).connected();
  const silent = new RawClient(replica, UPGRADE);
  await until(() => silent.received.includes('sid'));
  expect(await replica.kill('SIGTERM')).toBe(0);
});
