import type { FastifyInstance } from 'fastify';

/** The routes below this path use no cookies, so any site may call them. */
export const VISITOR_PATH = '/v1/queues/';

export const ANY_ORIGIN = { 'access-control-allow-origin': '*' } as const;

export function answerPreflights(fastify: FastifyInstance): void {
  fastify.options(`${VISITOR_PATH}*`, { config: { access: 'open' } }, (_request, reply) => {
    void reply
      .code(204)
      .headers({
        ...ANY_ORIGIN,
        'access-control-allow-methods': 'GET, POST, DELETE',
        'access-control-allow-headers': 'Authorization, Content-Type, Idempotency-Key',
        'access-control-max-age': '86400',
      })
      .send();
  });
}
