import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Failure } from '../failure.ts';

const DEFAULT_URL = 'http://127.0.0.1:3000';

export interface ServerAddress {
  /** With no slash at its end. */
  url: string;
  token: string;
  /** The variable or file that the token came from. */
  tokenSource: string;
}

function readIfPresent(file: string): string | undefined {
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}

/** A killed server leaves its note behind, and by now its port may be a stranger's. */
function urlOfLocalServer(folder: string): string | undefined {
  const note = readIfPresent(resolve(folder, 'server.json'));
  if (note === undefined) return undefined;
  try {
    const { url, pid } = JSON.parse(note) as { url: string; pid: number };
    process.kill(pid, 0);
    return new URL(url).origin;
  } catch {
    return undefined;
  }
}

function checkedUrl(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname)
    return url.href.replace(/\/+$/, '');
  throw new Failure(
    'badInput',
    `FAIRLINE_URL must look like ${DEFAULT_URL}, with its scheme and no user, query or fragment.`,
  );
}

/** The variables win. The data folder's token goes only to the server that runs on that folder. */
export function findServer(env: NodeJS.ProcessEnv): ServerAddress {
  const givenUrl = env.FAIRLINE_URL?.trim() ? checkedUrl(env.FAIRLINE_URL) : undefined;
  const givenToken = env.FAIRLINE_ADMIN_TOKEN?.trim();
  const folder = resolve(env.FAIRLINE_DATA_DIR?.trim() || '.fairline');
  if (givenToken) {
    if (!/^[!-~]+$/.test(givenToken))
      throw new Failure('badInput', 'FAIRLINE_ADMIN_TOKEN must be printable ASCII with no spaces.');
    const url = givenUrl ?? urlOfLocalServer(folder) ?? DEFAULT_URL;
    return { url, token: givenToken, tokenSource: 'FAIRLINE_ADMIN_TOKEN' };
  }

  const url = urlOfLocalServer(folder);
  if (givenUrl && givenUrl !== url && givenUrl.replace('//localhost', '//127.0.0.1') !== url) {
    throw new Failure(
      'unauthorized',
      `Set FAIRLINE_ADMIN_TOKEN for ${givenUrl}.`,
      "A data folder's token is sent only to the server that runs on that folder.",
    );
  }
  if (!url) {
    throw new Failure(
      'unreachable',
      `No Fairline is running on the data folder ${folder}.`,
      'Start `fairline serve` here, or set FAIRLINE_URL and FAIRLINE_ADMIN_TOKEN.',
    );
  }
  const tokenSource = resolve(folder, 'admin-token');
  const token = readIfPresent(tokenSource);
  if (token) return { url, token, tokenSource };
  throw new Failure('unauthorized', `Set FAIRLINE_ADMIN_TOKEN to the token that ${url} was started with.`);
}
