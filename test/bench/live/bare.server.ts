// The least that socket.io can do for a visitor: one push, of the rank that the visitor names as its token.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Server } from 'socket.io';

const http = createServer();
new Server(http, { transports: ['websocket'] }).on('connection', (socket) => {
  socket.emit('ticket', { state: 'waiting', rank: Number(socket.handshake.auth.token) });
});
http.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${(http.address() as AddressInfo).port}`));
