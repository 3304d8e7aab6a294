import { ADMIN_TOKEN, SECRET } from '../support/replica.ts';
import { Standalone } from '../support/standalone.ts';

/** What a server that must not start prints before it exits with 1. */
export async function refusedStart(env: NodeJS.ProcessEnv): Promise<string> {
  const folder = new Standalone();
  try {
    const server = folder.launch({ FAIRLINE_SECRET: SECRET, FAIRLINE_ADMIN_TOKEN: ADMIN_TOKEN, ...env });
    await expect(server.waitFor(/Fairline is listening/)).rejects.toThrow();
    expect(await server.exited()).toBe(1);
    return server.output();
  } finally {
    await folder.dispose();
  }
}
