import type { FastifyReply, FastifyRequest } from 'fastify';
import { Allowance } from './allowance.ts';

const MAX_BYTES_IN_FLIGHT = 64 * 1024 * 1024;

/** Bounds the admin routes' bodies. The admin has an allowance apart, which no key can use up. */
export class BodyAllowance {
  private readonly admin = new Allowance(MAX_BYTES_IN_FLIGHT);
  private readonly keys = new Allowance(MAX_BYTES_IN_FLIGHT);

  /** Until the reply is sent or the connection is lost. A body of unknown length counts as the largest. */
  reserve({ caller, headers, raw: { socket }, routeOptions }: FastifyRequest, reply: FastifyReply): void {
    const announced = headers['transfer-encoding'] ? Infinity : Number(headers['content-length'] ?? 0);
    if (announced === 0 || socket.destroyed) return;
    const giveBack = (caller.admin ? this.admin : this.keys).take(
      Math.min(announced, routeOptions.bodyLimit),
    );
    // A pipelined request's reply hears nothing of its connection's end.
    socket.setMaxListeners(0).once('close', giveBack);
    reply.raw.once('close', () => {
      socket.off('close', giveBack);
      giveBack();
    });
  }
}
