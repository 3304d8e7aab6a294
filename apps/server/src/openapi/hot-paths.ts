import type { OpenAPIObject } from '@nestjs/swagger';
import type { ParameterObject, ResponseObject } from './openapi.types.ts';
import { object, PROBLEM_RESPONSE, ref, TEXT } from './schemas.ts';

const QUEUE: ParameterObject = { name: 'queue', in: 'path', required: true, schema: TEXT };

function reply(description: string, schema: string): ResponseObject {
  return { description, content: { 'application/json': { schema: ref(schema) } } };
}

function gatePath(name: string, summary: string, refusal: string): OpenAPIObject['paths'] {
  const responses = {
    204: { description: 'Done, or the visitor may pass' },
    401: { description: refusal },
    default: PROBLEM_RESPONSE,
  };
  return {
    [`/v1/gate/{queue}/${name}`]: {
      get: { operationId: `Gate_${name}`, tags: ['Gate'], summary, parameters: [QUEUE], responses },
    },
  };
}

/** The plain Fastify routes, which Nest's scanner does not see. */
export const HOT_PATHS: OpenAPIObject['paths'] = {
  ...gatePath(
    'nginx',
    'Check a visitor for auth_request, given X-Original-URL',
    'The waiting page is in Location',
  ),
  ...gatePath(
    'forward',
    'Check a visitor for Caddy or Traefik; a page load that must wait gets 302',
    'The waiting page is in waitingUrl',
  ),
  ...gatePath('finish', "End the cookie's visit", 'The caller is not a trusted proxy'),
  '/v1/queues/{queue}/tickets': {
    post: {
      operationId: 'Visitors_join',
      tags: ['Visitors'],
      summary: 'Join the queue',
      parameters: [
        QUEUE,
        {
          name: 'Idempotency-Key',
          in: 'header',
          description: 'A random secret that names the visitor, so that a repeat gives the same ticket.',
          schema: { ...TEXT, minLength: 16, maxLength: 128 },
        },
      ],
      requestBody: { content: { 'application/json': { schema: object({ invite: TEXT }) } } },
      responses: {
        201: reply('A new ticket', 'JoinedTicket'),
        200: reply('The ticket that this visitor already holds', 'JoinedTicket'),
        default: PROBLEM_RESPONSE,
      },
    },
  },
  '/v1/queues/{queue}/ticket': {
    get: {
      operationId: 'Visitors_read',
      tags: ['Visitors'],
      summary: 'Read your ticket and its exact rank',
      parameters: [
        QUEUE,
        {
          name: 'peek',
          in: 'query',
          description: 'Neither claim an admission nor return an away ticket.',
          schema: { type: 'boolean' },
        },
      ],
      security: [{ token: [] }],
      responses: { 200: reply('The ticket, in any state', 'Ticket'), default: PROBLEM_RESPONSE },
    },
  },
};
