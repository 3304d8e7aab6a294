import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { type RedisTopology, startSingle, type TopologyOptions } from '../support/redis-topologies.ts';

export interface RedisBehindCutter extends RedisTopology {
  /** Hangs up in place of passing on Redis's reply to the next request that holds `text`, and then resolves. */
  cutReplyTo: (text: string) => Promise<void>;
}

export async function startBehindCutter(options: TopologyOptions): Promise<RedisBehindCutter> {
  const { nodes, stop } = await startSingle(options);
  let wanted: { text: string; resolve: () => void } | undefined;
  const server = createServer({ noDelay: true }, (caller) => {
    const redis = connect({ host: '127.0.0.1', port: nodes[0]?.port ?? 0, noDelay: true });
    let onCut: (() => void) | undefined;
    const hangUp = (): void => {
      caller.destroy();
      redis.end();
      onCut?.();
    };
    for (const socket of [caller, redis]) socket.on('error', hangUp).on('close', hangUp);
    caller.on('data', (request) => {
      if (wanted && request.includes(wanted.text)) [onCut, wanted] = [wanted.resolve, undefined];
      redis.write(request);
    });
    redis.on('data', (reply) => (onCut ? hangUp() : caller.write(reply)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    nodes,
    env: { REDIS_URL: `redis://127.0.0.1:${(server.address() as AddressInfo).port}` },
    cutReplyTo: (text) => new Promise((resolve) => (wanted = { text, resolve })),
    stop: () => stop().then(() => void server.close()),
  };
}
