import type { ServerResponse } from 'node:http';
import type { FastifyReply } from 'fastify';

let responses: ServerResponse[] = [];
let bodies: (string | undefined)[] = [];

function flush(): void {
  const [due, dueBodies] = [responses, bodies];
  [responses, bodies] = [[], []];
  due.forEach((response, i) => response.end(dueBodies[i]));
}

/**
 * Sends a hot route's reply with the others of this turn of the event loop. A write that has to wake its reader
 * costs twice as much, and in a burst only the first does.
 */
export function sendInBurst(reply: FastifyReply, status: number, headers: string[], body?: string): void {
  reply.hijack();
  bodies.push(body);
  if (responses.push(reply.raw.writeHead(status, headers)) === 1) setImmediate(flush);
}
