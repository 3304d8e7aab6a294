import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

// The most that one Node.js process can serve: no routing, no Redis, a constant reply.

const body = '{"rank":1}';
const headers = { 'content-type': 'application/json', 'content-length': body.length };

const server = createServer((_request, response) => {
  response.writeHead(200, headers).end(body);
});
server.listen(0, '127.0.0.1', () =>
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
);
