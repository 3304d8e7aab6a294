import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { type Caller, Refusal } from '#protocol';
import type { Access } from './route-access.ts';

export const CalledBy = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<FastifyRequest>().caller,
);

export function covers(caller: Caller, queue: string): boolean {
  return caller.admin || (caller.key.queues?.includes(queue) ?? true);
}

export function requireAccess(caller: Caller, access: Exclude<Access, 'open'>, queue?: string): void {
  if (caller.admin || access === 'any-key') return;
  if (access === 'admin') throw new Refusal('unauthorized', 'This needs the admin token; no key can do it.');
  if (!caller.key.scopes.includes(access))
    throw new Refusal('unauthorized', `This key lacks the scope "${access}".`);
  if (queue !== undefined && !covers(caller, queue))
    throw new Refusal('unauthorized', 'This key is not for this queue.');
}
