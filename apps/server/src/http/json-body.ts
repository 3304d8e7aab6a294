import type { FastifyInstance } from 'fastify';
import { Refusal } from '#protocol';

/** JSON's own types, and those that `curl -d` and `fetch` give to a body whose type was not set. */
const READ_AS_JSON =
  /^(application\/([\w.-]+\+)?json|application\/x-www-form-urlencoded|text\/plain) *(;|$)/i;

const utf8 = new TextDecoder('utf-8', { fatal: true });

function parse(bytes: Buffer, type: string | undefined): unknown {
  if (bytes.length === 0) return undefined;
  if (type !== undefined && !READ_AS_JSON.test(type)) {
    throw new Refusal('unsupported_media_type', `Content-Type must be application/json, not "${type}".`);
  }
  try {
    const text = utf8.decode(bytes);
    return text.trim() === '' ? undefined : JSON.parse(text);
  } catch (error) {
    throw new Refusal('invalid_request', `The body is not JSON in UTF-8: ${(error as Error).message}`);
  }
}

export function parseJsonBodies(fastify: FastifyInstance): void {
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (request, bytes: Buffer, done) => {
    let body: unknown;
    try {
      body = parse(bytes, request.headers['content-type']);
    } catch (error) {
      return done(error as Error);
    }
    done(null, body);
  });
}
