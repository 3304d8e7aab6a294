import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

const SQLITE_BUSY = 5;

/** The folder of the local Redis and the generated secrets, held by one server at a time. */
export class DataFolder {
  readonly path: string;
  /**
   * Node has no `flock`, but an open SQLite transaction holds the same kind of lock. The kernel frees it after
   * any crash, so unlike a pid file it is never stale.
   */
  readonly #lock: DatabaseSync;

  constructor(path: string) {
    this.path = resolve(path);
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      this.#lock = new DatabaseSync(this.file('lock'));
      this.#lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    } catch (cause) {
      const { errcode, message } = cause as Error & { errcode?: number };
      const reason =
        errcode === SQLITE_BUSY
          ? 'is in use by another Fairline. Stop that one, choose another folder, or give both a REDIS_URL.'
          : `cannot be written: ${message}`;
      throw new Error(`FAIRLINE_DATA_DIR (${this.path}) ${reason}`, { cause });
    }
  }

  file(name: string): string {
    return join(this.path, name);
  }

  /** The secret kept under `name`, made on first use. */
  secret(name: string): string {
    if (!this.has(name)) this.write(name, `${randomBytes(32).toString('hex')}\n`);
    return readFileSync(this.file(name), 'utf8').trim();
  }

  has(name: string): boolean {
    return existsSync(this.file(name));
  }

  /** The file appears whole or not at all, readable by its owner alone. */
  write(name: string, text: string): void {
    const draft = this.file(`${name}.partial`);
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    renameSync(draft, this.file(name));
  }

  remove(name: string): void {
    rmSync(this.file(name), { force: true });
  }

  release(): void {
    this.#lock.close();
  }
}
