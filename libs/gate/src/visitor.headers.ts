/** Whose request it is. Both are missing on an exempt path, in a bypass, and at a gate that has failed open. */
export interface Visitor {
  ticketId?: string | undefined;
  userId?: string | undefined;
}

/** Each header that only the gate may set. Where it has no value, a client's own must be removed. */
export function visitorHeaders({ ticketId, userId }: Visitor): [name: string, value: string | undefined][] {
  return [
    ['fairline-ticket-id', ticketId],
    ['fairline-user-id', userId && encodeURI(userId)],
  ];
}
