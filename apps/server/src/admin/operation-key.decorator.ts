import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { idempotencyKey } from '../http/idempotency-key.ts';

const documented = ApiHeader({
  name: 'Idempotency-Key',
  description:
    'A repeat within an hour resumes the request or gives its result again, and has no second effect.',
});

/** An admin request's Idempotency-Key, if it has one. */
export const OperationKey = createParamDecorator(
  (_: unknown, context: ExecutionContext) =>
    idempotencyKey(context.switchToHttp().getRequest<FastifyRequest>().headers, 1),
  [
    (target, method = ''): void => {
      documented(target, method, Object.getOwnPropertyDescriptor(target, method) as PropertyDescriptor);
    },
  ],
);
