import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';

/** `sun_path` holds 104 bytes on macOS and 108 on Linux, its terminator included. */
const MAX_BYTES = 103;

export interface SocketAddress {
  path: string;
  release: () => void;
}

/** A name for the socket at `absolutePath` that is short enough to connect to. */
export function socketAddress(absolutePath: string): SocketAddress {
  const path = [absolutePath, relative('.', absolutePath)].find(
    (name) => Buffer.byteLength(name) <= MAX_BYTES,
  );
  if (path !== undefined) return { path, release: () => undefined };
  const folder = mkdtempSync(join(tmpdir(), 'fairline-'));
  symlinkSync(dirname(absolutePath), join(folder, 'redis'));
  return {
    path: join(folder, 'redis', basename(absolutePath)),
    release: () => rmSync(folder, { recursive: true, force: true }),
  };
}
