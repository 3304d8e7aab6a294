import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { ADMIN_TOKEN } from '../support/replica.ts';
import { useDeployment } from './deployment.ts';

const deployment = useDeployment();

/** Node's own client would add a Content-Length. */
function exchange(...lines: string[]): Promise<string> {
  const socket = connect(deployment.replica(0).port, '127.0.0.1');
  socket.write([...lines, 'Host: localhost', '', ''].join('\r\n'));
  return text(socket);
}

test('a request with a content type and no body at all, as from `curl -X POST`, is answered', async () => {
  const queue = await deployment.queue();
  const headers = ['Content-Type: application/json', 'Connection: close'];
  expect(await exchange(`POST /v1/queues/${queue.name}/tickets HTTP/1.1`, ...headers)).toMatch(
    /^HTTP\/1.1 201/,
  );
  const clear = `POST /v1/admin/queues/${queue.name}/clear HTTP/1.1`;
  expect(await exchange(clear, `Authorization: Bearer ${ADMIN_TOKEN}`, ...headers)).toContain(
    '{"removedCount":1}',
  );
});

test('oversized headers are refused in a way that keeps a proxy from reusing the connection', async () => {
  const reply = await exchange('GET /healthz HTTP/1.1', `Cookie: ${'a'.repeat(20_000)}`);
  expect(reply).toMatch(/^HTTP\/1.1 431 .*\r\nconnection: close\r\n/is);
});
