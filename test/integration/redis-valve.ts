import { once } from 'node:events';
import { connect, createServer, type AddressInfo } from 'node:net';
import { pipeline, Transform } from 'node:stream';

export interface RedisValve {
  url: string;
  /** Asks before each write to Redis. Resolves once the condition holds, with that write and all later ones held. */
  shutWhen(condition: () => Promise<boolean>): Promise<void>;
  open(): void;
  stop(): void;
}

/** Stands between a replica and Redis, to stop an operation between two of its steps with no race. */
export async function startRedisValve(redisUrl: string): Promise<RedisValve> {
  const url = new URL(redisUrl);
  const target = { host: url.hostname, port: Number(url.port || 6379) };
  let beforeWrite: (() => Promise<void>) | undefined;
  let opened = Promise.withResolvers<undefined>();

  const server = createServer({ noDelay: true }, (replica) => {
    const valve = new Transform({
      transform(chunk, _encoding, done): void {
        Promise.resolve(beforeWrite?.()).then(() => {
          done(null, chunk);
        }, done);
      },
    });
    pipeline(replica, valve, connect({ ...target, noDelay: true }), replica, () => undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.host = `127.0.0.1:${String((server.address() as AddressInfo).port)}`;

  return {
    url: url.href,
    shutWhen: (condition) =>
      new Promise((resolve) => {
        beforeWrite = async (): Promise<void> => {
          const { promise } = opened;
          if (!(await condition())) return;
          resolve();
          await promise;
        };
      }),
    open(): void {
      beforeWrite = undefined;
      opened.resolve(undefined);
      opened = Promise.withResolvers();
    },
    stop: () => server.close(),
  };
}
