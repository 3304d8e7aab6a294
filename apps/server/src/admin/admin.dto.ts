import { TICKET_STATES, type TicketState } from '#protocol';
import { Field } from '../validation/field.decorator.ts';
import { MAX_AT_ONCE, visitorList } from '../validation/queue-rules.ts';
import { digits, oneOf, text, wholeNumber } from '../validation/rules.ts';

export class EmptyDto {}

export class DeskDto {
  @Field(text(1, 32), 'A short label of where to go, such as "2".', { nullable: true })
  desk?: string | null;
}

export class DrainDto extends DeskDto {
  @Field(wholeNumber(1, MAX_AT_ONCE), 'Admit this many from the front, in one atomic step.')
  count?: number;

  @Field(oneOf([true]), 'Admit everyone who is waiting now. Give either this or count.')
  all?: true;
}

export class ReasonDto {
  @Field(text(0, 200), 'Shown to those removed, such as "Sold out".', { nullable: true })
  reason?: string | null;
}

export class HoldDto {
  @Field(wholeNumber(1, 86_400), 'Hold the visit this long from now, even past maxVisitSeconds.', {
    required: true,
  })
  seconds!: number;
}

export class BulkJoinDto {
  @Field(visitorList([]), 'In order of arrival.', {
    required: true,
  })
  visitors!: { userId?: string | null; lane?: string | null }[];
}

export class PageQueryDto {
  @Field(digits(1, MAX_AT_ONCE), '100 by default.')
  limit?: string;

  @Field(text(0, 200), 'The nextCursor of the page before.')
  cursor?: string;
}

export class ListQueryDto extends PageQueryDto {
  @Field(oneOf(TICKET_STATES), 'For a list, waiting by default.')
  state?: TicketState;

  @Field(text(1, 256), "Look up this user's latest ticket.")
  userId?: string;

  @Field(text(1, 256), 'Look up a daily number, in full or as its bare sequence.')
  number?: string;

  @Field(text(1, 256), 'Look up an alias.')
  alias?: string;
}

export class DeleteQueryDto {
  @Field(oneOf(['true', 'false']), 'Delete the queue although tickets are live.')
  force?: 'true' | 'false';
}
