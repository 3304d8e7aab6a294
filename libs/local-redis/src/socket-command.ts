import { connect } from 'node:net';

export type CommandOutcome = { kind: 'reply'; text: string } | { kind: 'absent' | 'closed' | 'silent' };

/** Sends one inline command on a connection of its own. */
export function sendCommand(socketPath: string, command: string, timeoutMs: number): Promise<CommandOutcome> {
  const socket = connect({ path: socketPath, timeout: timeoutMs }).setEncoding('utf8');
  return new Promise<CommandOutcome>((resolve, reject) => {
    socket.on('connect', () => socket.write(`${command}\r\n`));
    socket.on('data', (text: string) => resolve({ kind: 'reply', text: text.trim() }));
    socket.on('timeout', () => resolve({ kind: 'silent' }));
    socket.on('close', () => resolve({ kind: 'closed' }));
    socket.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT' || error.code === 'ECONNREFUSED') resolve({ kind: 'absent' });
      else if (error.code !== 'ECONNRESET' && error.code !== 'EPIPE') reject(error);
    });
  }).finally(() => socket.destroy());
}
