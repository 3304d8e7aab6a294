import { once } from 'node:events';
import { connect, type Socket } from 'node:net';

/** A connection on which a test writes what no HTTP client would. */
export class RawClient {
  readonly socket: Socket;
  readonly closed: Promise<unknown>;
  received = '';

  constructor({ port }: { port: number }, text = '') {
    this.socket = connect(port, '127.0.0.1').setEncoding('latin1');
    this.closed = new Promise((resolve) => this.socket.once('close', resolve));
    this.socket.on('data', (chunk: string) => (this.received += chunk)).on('error', () => undefined);
    this.socket.write(text, 'latin1');
  }

  async connected(): Promise<this> {
    await once(this.socket, 'connect');
    return this;
  }
}

export function head(line: string, ...headers: string[]): string {
  return [`${line} HTTP/1.1`, 'host: fairline.test', ...headers, '', ''].join('\r\n');
}

export const UPGRADE = head(
  'GET /socket.io/?EIO=4&transport=websocket',
  'connection: upgrade',
  'upgrade: websocket',
  'sec-websocket-version: 13',
  `sec-websocket-key: ${btoa('sixteen  letters')}`,
);
