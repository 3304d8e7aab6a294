import type { ReferenceObject, SchemaObject } from './openapi.types.ts';
import {
  ERROR_STATUS,
  type Problem,
  type Queue,
  QUEUE_STATUSES,
  type QueueSummary,
  type Ticket,
  TICKET_STATES,
} from '#protocol';

export type Schema = SchemaObject | ReferenceObject;

export const COUNT: SchemaObject = { type: 'integer', minimum: 0 };
export const TEXT: SchemaObject = { type: 'string' };
const TIME: SchemaObject = { type: 'string', format: 'date-time' };
const ADMISSION: SchemaObject = { type: 'string', enum: ['manual', 'automatic'] };

export function ref(name: string): ReferenceObject {
  return { $ref: `#/components/schemas/${name}` };
}

export function arrayOf(items: Schema): SchemaObject {
  return { type: 'array', items };
}

/** With a type argument, the compiler holds the schema's fields to that type's. */
export function object<T = Record<string, unknown>>(properties: Record<keyof T, Schema>): SchemaObject {
  return { type: 'object', properties };
}

export const SCHEMAS: Record<string, SchemaObject> = {
  Ticket: object<Ticket>({
    id: { ...TEXT, description: 'A 64-bit number in decimal. It is public and opens nothing.' },
    queue: TEXT,
    state: { ...TEXT, enum: [...TICKET_STATES] },
    rank: {
      ...COUNT,
      nullable: true,
      description: 'One more than the waiting tickets ahead; null unless waiting.',
    },
    joinedAt: TIME,
    pollAfterSeconds: COUNT,
    number: TEXT,
    sequence: COUNT,
    alias: TEXT,
    lane: TEXT,
    draw: { ...TEXT, description: 'The public value of a lottery ticket.' },
    pass: { ...TEXT, description: 'An ES256 JWT, in a REST reply to the holder of an admitted ticket.' },
    etaSeconds: { ...COUNT, nullable: true },
    admittedAt: TIME,
    expiresAt: { ...TIME, nullable: true },
    desk: TEXT,
    reason: TEXT,
    userId: { ...TEXT, description: 'In admin replies only.' },
  }),
  JoinedTicket: {
    allOf: [
      ref('Ticket'),
      object({ token: { ...TEXT, description: "The holder's secret for this one ticket." } }),
    ],
  },
  Queue: object<Queue>({
    name: TEXT,
    settings: ref('SettingsDto'),
    admission: ADMISSION,
    joined: COUNT,
    counts: object(Object.fromEntries(TICKET_STATES.map((state) => [state, COUNT]))),
  }),
  QueueSummary: object<QueueSummary>({
    name: TEXT,
    title: TEXT,
    message: { ...TEXT, nullable: true },
    status: { ...TEXT, enum: [...QUEUE_STATUSES] },
    admission: ADMISSION,
    waiting: COUNT,
    opensInSeconds: { type: 'number', nullable: true },
    lottery: { ...object({ seedHash: TEXT, seed: TEXT }), nullable: true },
  }),
  Problem: object<Problem>({
    status: COUNT,
    title: TEXT,
    detail: TEXT,
    code: { ...TEXT, enum: Object.keys(ERROR_STATUS) },
  }),
};

export const PROBLEM_RESPONSE = {
  description: 'A refusal (RFC 9457)',
  content: { 'application/problem+json': { schema: ref('Problem') } },
};
