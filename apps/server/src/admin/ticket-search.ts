import { type Caller, Refusal } from '#protocol';
import type { QueueStore, StoredTicket } from '#queue';
import type { ListQueryDto } from './admin.dto.ts';

const LOOK_UPS = { userId: 'byUserId', number: 'byNumber', alias: 'byAlias' } as const;

/** A look-up finds a ticket in any state, unless the query names one. Without a look-up, it is a list. */
export async function searchTickets(
  store: QueueStore,
  queue: string,
  query: ListQueryDto,
  caller: Caller,
): Promise<{ tickets: StoredTicket[]; nextCursor: string | null }> {
  const { state, limit = '100', cursor } = query;
  const [field, ...more] = (Object.keys(LOOK_UPS) as (keyof typeof LOOK_UPS)[]).filter((name) => query[name]);
  if (!field) {
    const page = await store.admin.list(queue, {
      state: state ?? 'waiting',
      limit: Number(limit),
      cursor: cursor || undefined,
    });
    // Whoever saw the lottery's order could leave and draw again until they were first.
    if (page.beforeOpening && !caller.admin && (state ?? 'waiting') === 'waiting')
      throw new Refusal(
        'conflict',
        "Until the opening, only the admin token may list waiting tickets: the list shows the lottery's order.",
      );
    return page;
  }
  if (more.length > 0 || cursor)
    throw new Refusal('invalid_request', 'Give only one of userId, number, alias and cursor.');
  const found = await store.finder[LOOK_UPS[field]](queue, query[field] as string);
  return {
    tickets: found.filter((ticket) => !state || ticket.state === state).slice(0, Number(limit)),
    nextCursor: null,
  };
}
