import { once } from 'node:events';
import { connect } from 'node:net';
import { CompactSign } from 'jose';
import { bodyOf, send } from '../support/api.ts';
import { startRedis } from '../support/redis.ts';
import { type Replica, startReplica } from '../support/replica.ts';
import { until } from '../support/wait.ts';
import { watch } from '../support/watcher.ts';
import { Mutator } from './mutator.ts';
import { damaged, PAGE_ROUTES, sendSpecimen, specimensOf } from './requests.ts';
import { type Scene, setScene } from './scene.ts';

type Frame = string | Buffer<ArrayBuffer>;

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1);
const TIMEOUT_MS = ROUNDS * 60_000;

let redis: Awaited<ReturnType<typeof startRedis>>;
let replica: Replica;
let mutator: Mutator;
let logStart = 0;

beforeAll(async () => {
  redis = await startRedis();
  replica = await startReplica({ redisUrl: redis.url });
});
beforeEach(() => {
  mutator = new Mutator(SEED);
  logStart = replica.output().length;
});
afterEach(async () => {
  expect((await send('GET', `${replica.url}/readyz`)).status).toBe(200);
  const log = replica.output().slice(logStart);
  expect(log.match(/.*"level":"(error|fatal)".*/g)).toBeNull();
});
afterAll(async () => {
  await replica.stop();
  await redis.stop();
});

/** Plays on a new queue for each round, which must be whole afterwards if it still exists. */
async function inRounds(play: (scene: Scene) => Promise<void>) {
  for (let round = 0; round < ROUNDS; round++) {
    const scene = await setScene(replica.url);
    await play(scene);
    const { status, body } = await scene.queue.admin('POST', '/audit');
    if (status === 404) continue;
    expect(body).toMatchObject({ repaired: 0, unaccounted: 0 });
    await scene.queue.destroy();
  }
}

test(
  'no route answers a damaged request with a 5xx',
  async () => {
    const { paths } = await bodyOf(
      send<{ paths: Record<string, object> }>('GET', `${replica.url}/openapi.json`),
    );
    const documented = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    const faults: string[] = [];
    for (const route of [...documented, ...PAGE_ROUTES]) {
      await inRounds(async (scene) => {
        const draw = () => specimensOf(route, scene, mutator);
        // Damage to a request that was refused anyway would prove nothing.
        const { status, body } = await sendSpecimen(replica.url, draw()[0]!);
        if (status >= 400) faults.push(`${route} refuses its specimen: ${JSON.stringify(body)}`);
        const tries = Array.from({ length: 50 + 15 * draw().length }, async () => {
          const request = damaged(mutator.pick(draw()), mutator);
          const reply = await sendSpecimen(replica.url, request);
          if (reply.status >= 500) faults.push(`${reply.status}: ${JSON.stringify(request).slice(0, 900)}`);
        });
        await Promise.all(tries);
      });
    }
    expect(faults).toEqual([]);
  },
  TIMEOUT_MS,
);

test(
  'a well-signed invite with odd claims joins or is refused',
  () =>
    inRounds(async ({ queue }) => {
      const key = Buffer.from(await queue.inviteKey());
      const iat = Math.floor(Date.now() / 1000);
      const statuses = new Set<number>();
      for (let count = 0; count < 150; count++) {
        const valid = { aud: queue.name, sub: `user-${count}`, lane: 'members', iat, exp: iat + 600 };
        const claims = Buffer.from(mutator.json(valid));
        const invite = await new CompactSign(claims).setProtectedHeader({ alg: 'HS256' }).sign(key);
        statuses.add((await queue.visitor('POST', '/tickets', { json: { invite } })).status);
      }
      expect([...statuses]).toEqual(expect.arrayContaining([201, 401]));
      expect(Math.max(...statuses)).toBeLessThan(500);
    }),
  TIMEOUT_MS,
);

test(
  'damaged bytes of HTTP get no 5xx',
  () =>
    inRounds(async ({ queue, holder }) => {
      const rest = `HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer ${holder.token}\r\n`;
      const requests = [
        `POST /v1/queues/${queue.name}/tickets ${rest}Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n`,
        `GET /v1/queues/${queue.name}/ticket?peek=true&peek=true ${rest}\r\n`,
        `GET /q/_assets/a.js ${rest}Range: bytes=0-1\r\nAccept-Encoding: br\r\n\r\n`,
        `GET /docs/swagger-ui.css ${rest}Range: bytes=0-1\r\n\r\n`,
        `GET /socket.io/?EIO=4&transport=websocket&sid=a ${rest}Connection: Upgrade\r\nUpgrade: websocket\r\n\r\n`,
      ];
      let replies = '';
      const say = async () => {
        const socket = connect(replica.port, '127.0.0.1').on('error', () => undefined);
        socket.on('data', (bytes) => (replies += bytes.toString('latin1')));
        socket.end(mutator.text(mutator.pick(requests)));
        await new Promise((resolve) => socket.once('close', resolve));
      };
      await Promise.all(Array.from({ length: 200 }, say));
      expect(replies).toContain('HTTP/1.1 400');
      expect(replies.match(/HTTP\/1\.1 5\d\d.*/g)).toBeNull();
    }),
  TIMEOUT_MS,
);

test(
  'damaged socket frames disturb no other watcher',
  () =>
    inRounds(async ({ queue }) => {
      const { token, rank } = await queue.join();
      const auth = { queue: queue.name, token };
      const bystander = await watch(replica, auth);
      const hello = `40${JSON.stringify(auth)}`;
      const frames = [
        hello,
        '42["ticket",{}]',
        '421["error"]',
        '451-["a",{"_placeholder":true,"num":0}]',
        '2probe',
      ];
      const others = ['41', '40/other,{}', '42["disconnect"]', '431[]', '44{}', '3', '5', 'bAAAA'];
      const heard: string[] = [];
      const converse = async (said: Frame[]) => {
        const socket = new WebSocket(`ws://127.0.0.1:${replica.port}/socket.io/?EIO=4&transport=websocket`);
        const next = () => Promise.race([once(socket, 'message'), once(socket, 'close')]);
        socket.addEventListener('message', ({ data }) => heard.push(String(data)));
        await next();
        for (const [index, frame] of said.entries()) {
          socket.send(frame);
          if (index === 0) await next();
        }
        socket.close();
        await until(() => socket.readyState === WebSocket.CLOSED);
      };
      const anyFrame = () =>
        mutator.any<Frame>(
          () => mutator.text(mutator.pick(frames)),
          () => mutator.pick([...frames, ...others]),
          () => Buffer.from(mutator.text(hello)),
        );
      const greeting = () => (mutator.below(2) ? hello : `40${mutator.json(auth)}`);
      await Promise.all(Array.from({ length: 150 }, () => converse([greeting(), anyFrame(), anyFrame()])));

      expect(heard.join()).toContain('"unauthorized"');
      expect(heard.join()).not.toContain('"internal"');
      await queue.drain(1);
      await until(() => bystander.shown.rank === (rank as number) - 1);
      bystander.close();
    }),
  TIMEOUT_MS,
);
