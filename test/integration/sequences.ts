/** The item at an index that must exist. */
export function at<T>(items: readonly T[], index: number): T {
  const item = items.at(index);
  if (item === undefined) throw new Error(`No item ${String(index)} among ${String(items.length)}`);
  return item;
}

export function oneTo(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index + 1);
}

export function idsOf(tickets: readonly { id: string }[]): string[] {
  return tickets.map(({ id }) => id);
}

export function ranksOf(tickets: readonly { rank: number | null }[]): (number | null)[] {
  return tickets.map(({ rank }) => rank);
}

/** Ids rise with arrival, and are too long for a double. */
export function inArrivalOrder<T extends { id: string }>(tickets: readonly T[]): T[] {
  return tickets.toSorted((a, b) => Number(BigInt(a.id) - BigInt(b.id)));
}
