import {
  type ApiKey,
  type Board,
  type BoardEntry,
  type Flow,
  type History,
  type LogEntry,
  type LogPage,
  type Percentiles,
  SCOPES,
} from '#protocol';
import { arrayOf, COUNT, object, ref, type Schema, TEXT } from '../openapi/schemas.ts';

const NULLABLE_TEXT = { ...TEXT, nullable: true };
const SECONDS = { type: 'number', nullable: true };
const PERCENTILES = { ...object<Percentiles>({ p50: SECONDS, p90: SECONDS, p99: SECONDS }), nullable: true };
const FLOW: Record<keyof Flow, Schema> = {
  joined: COUNT,
  admitted: COUNT,
  gaveUp: COUNT,
  waitSeconds: PERCENTILES,
  gaveUpAfterSeconds: PERCENTILES,
};
const ENTRIES = arrayOf(object<BoardEntry>({ number: TEXT, alias: TEXT, desk: TEXT, calledAt: TEXT }));

export const BOARD: Schema = object<Board>({
  title: TEXT,
  message: NULLABLE_TEXT,
  color: NULLABLE_TEXT,
  waiting: COUNT,
  called: ENTRIES,
  next: ENTRIES,
});

export const ACTIVITY: Schema = {
  allOf: [
    ref('Queue'),
    object({
      joinsPerMinute: COUNT,
      admissionsPerMinute: COUNT,
      newestWaitSeconds: SECONDS,
      opensInSeconds: SECONDS,
    }),
  ],
};

export const HISTORY: Schema = object<History>({
  stepSeconds: COUNT,
  points: arrayOf(object({ at: TEXT, waiting: COUNT, inside: COUNT, away: COUNT, ...FLOW })),
  total: object(FLOW),
});

export const KEY: Schema = object<ApiKey>({
  id: TEXT,
  name: TEXT,
  queues: { ...arrayOf(TEXT), nullable: true },
  scopes: arrayOf({ ...TEXT, enum: [...SCOPES] }),
  createdAt: TEXT,
});

export const LOG_PAGE: Schema = object<LogPage>({
  entries: arrayOf(
    object<LogEntry>({
      at: TEXT,
      key: { ...object({ id: TEXT, name: TEXT }), nullable: true },
      address: TEXT,
      action: TEXT,
      queue: NULLABLE_TEXT,
      details: { type: 'object' },
    }),
  ),
  nextCursor: NULLABLE_TEXT,
});
