import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { problemCounts } from '../metrics/request-meters.ts';
import { ANY_ORIGIN, VISITOR_PATH } from './any-origin.ts';
import { asRefusal, problemOf } from './problem.ts';

export function sendProblem(reply: FastifyReply, error: unknown): void {
  const refusal = asRefusal(error, reply.log);
  const problem = problemOf(refusal);
  problemCounts[problem.code]++;
  reply
    .code(problem.status)
    .type('application/problem+json; charset=utf-8')
    .header('cache-control', 'no-store');
  if (problem.status === 429 || problem.status === 503)
    reply.header('retry-after', refusal.retryAfterSeconds ?? 1);
  if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
  if (reply.request.url.startsWith(VISITOR_PATH)) {
    reply.headers(ANY_ORIGIN).header('access-control-expose-headers', 'Retry-After');
  }
  void reply.send(JSON.stringify(problem));
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse<FastifyReply>(), error);
  }
}
