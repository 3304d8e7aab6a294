import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Standalone } from '../support/standalone.ts';
import { until } from '../support/wait.ts';
import { watch } from '../support/watcher.ts';

let home: Standalone;

beforeEach(() => {
  home = new Standalone();
});
afterEach(() => home.dispose());

test('at its most verbose the log is JSON and holds no token, key or secret', async () => {
  const server = await home.start({ FAIRLINE_LOG_LEVEL: 'trace' });
  const { demo } = server;
  const [joinKey, drainKey, wrongToken] = [randomUUID(), randomUUID(), randomUUID()];
  const ticket = await demo.join(joinKey);
  await demo.read(ticket);
  await watch(server, ticket);
  await expect(watch(server, { ...ticket, token: wrongToken })).rejects.toMatchObject({ status: 401 });
  await demo.visitor('GET', `/mistyped?token=${ticket.token}`);
  await demo.admin('GET', '', { token: wrongToken });
  await demo.admin('POST', '/drain', { raw: `{"token": "${ticket.token}"` });
  await demo.drain(1, { key: drainKey });
  process.kill(home.redisPid, 'SIGKILL');
  await Promise.allSettled([demo.join(joinKey), demo.drain(1, { key: drainKey })]);
  await until(() => demo.read(ticket));
  await server.kill('SIGTERM');

  const secrets = [
    ticket.token,
    joinKey,
    drainKey,
    wrongToken,
    home.read('secret'),
    home.read('admin-token'),
  ];
  for (const secret of secrets) expect(server.output()).not.toContain(secret);
  const lines = server
    .output()
    .replace(/\nFairline is listening[^]*?\/drain.*\n\n/, '')
    .trim()
    .split('\n');
  expect(lines.map((line) => JSON.parse(line) as unknown)).toContainEqual(
    expect.objectContaining({ level: 'warn', msg: expect.stringContaining('The local Redis ended') }),
  );
});

test.each(['SIGTERM', 'SIGINT', 'SIGHUP'] as const)(
  '%s lets watchers reconnect and stops Redis',
  async (signal) => {
    const server = await home.start();
    const { socket } = await watch(server, await server.demo.join());
    const disconnected = new Promise((resolve) => socket.once('disconnect', resolve));
    const { redisPid } = home;

    expect(await server.kill(signal)).toBe(0);
    // After "io server disconnect" a socket.io client would not try again.
    expect(await disconnected).toBe('transport close');
    expect(() => process.kill(redisPid, 0)).toThrow('ESRCH');
  },
);

test('a join in flight at SIGTERM is answered and kept', async () => {
  const server = await home.start();
  const { redisPid } = home;
  await server.demo.join();
  process.kill(redisPid, 'SIGSTOP');
  const joining = server.demo.join();
  // The join was sent first, so an answer to this later request shows that it has arrived.
  await fetch(`${server.url}/healthz`);
  const exited = server.kill('SIGTERM');
  await server.waitFor(/Stopping/);
  process.kill(redisPid, 'SIGCONT');

  const ticket = await joining;
  expect(await exited).toBe(0);
  expect(await (await home.start()).demo.read(ticket)).toMatchObject({ rank: 2 });
});

test('a signal during the start leaves no Redis behind', async () => {
  const server = home.launch();
  const redisPid = await until(() => home.redisPid);
  expect(await server.kill('SIGTERM')).toBe(0);
  expect(() => process.kill(redisPid, 0)).toThrow('ESRCH');
  expect(existsSync(join(home.dataDir, 'redis/redis.sock'))).toBe(false);
});
