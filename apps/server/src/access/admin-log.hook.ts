import type { onSendAsyncHookHandler, RouteOptions } from 'fastify';
import type { ApiKey } from '#protocol';
import type { QueueStore } from '#queue';

const VERBS: Record<string, string> = { PUT: 'create', POST: 'create', PATCH: 'update', DELETE: 'delete' };
const NAMED: Record<string, string> = {
  'POST tickets': 'join',
  'POST invites': 'invite',
  'DELETE tickets/:id': 'remove',
  'POST keys': 'create-key',
  'DELETE keys/:id': 'revoke-key',
};

/** A route's last word, or for a queue itself, what its method does. */
function actionOf(method: string, url: string): string {
  const path = url.replace(/^\/v1\/admin\/(queues\/:queue\/?)?/, '');
  return NAMED[`${method} ${path}`] ?? (path.split('/').at(-1) || (VERBS[method] as string));
}

function detailsOf({ visitors, logo, ...rest }: Record<string, unknown>): Record<string, unknown> {
  return {
    ...rest,
    visitors: Array.isArray(visitors) ? visitors.length : undefined,
    logo: logo ? '(image)' : logo,
  };
}

/** Puts each change that an admin or a key makes in the admin log and the process's, before it is answered. */
export function recordChange(
  store: QueueStore,
  { method, url, config }: RouteOptions,
): onSendAsyncHookHandler {
  const action = actionOf(String(method), url);
  return async (request, reply, payload) => {
    const existed = method === 'PUT' && reply.statusCode === 200;
    if (reply.statusCode >= 300 || existed) return;
    const { caller, ip: address = '', log } = request;
    const { queue = null, id } = request.params as { queue?: string; id?: string };
    const details = detailsOf({
      // A revocation names only the id, so the entry that made the key must tell whose it was.
      id: action === 'create-key' ? (JSON.parse(payload as string) as ApiKey).id : id,
      force: (request.query as { force?: string }).force === 'true' || undefined,
      ...(request.body as object),
    });
    const entry = {
      key: caller.admin ? null : { id: caller.key.id, name: caller.key.name },
      address: address.slice(0, 64),
      action,
      queue,
      details,
    };
    const kind = config?.access && !details.all ? 'routine' : 'major';
    log[kind === 'major' ? 'info' : 'debug'](entry, 'Admin change');
    // The change is made, so its reply must not fail.
    await store.log
      .append(kind, entry)
      .catch(() => log.warn(entry, 'Could not write this change to the admin log'));
  };
}
