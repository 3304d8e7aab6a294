import type { ComponentChildren, JSX } from 'preact';

interface Props<T> {
  label: string;
  /** Undefined while loading. */
  rows: T[] | undefined;
  /** Keeps a row's buttons with its item when the list moves. */
  keyOf?: (row: T) => string;
  /** By heading; a false column is left out. */
  columns: Record<string, false | ((row: T) => ComponentChildren)>;
  empty: string;
}

export function Table<T>({ label, rows, keyOf, columns, empty }: Props<T>): JSX.Element {
  if (!rows?.length) return <p class="muted empty">{rows ? empty : 'Loading…'}</p>;
  const shown = Object.entries(columns).flatMap(([heading, cell]) => (cell ? [{ heading, cell }] : []));
  return (
    <div class="scroller" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {shown.map(({ heading }) => (
              <th scope="col">{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf?.(row)}>
              {shown.map(({ cell }) => (
                <td>{cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
