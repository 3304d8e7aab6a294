import { ERROR_STATUS } from '#protocol';
import { send, type QueueApi, type RequestOptions } from '../support/api.ts';
import { ADMIN_TOKEN } from '../support/replica.ts';
import { BAD_REQUESTS } from './bad-requests.ts';
import { useDeployment } from './deployment.ts';
import { at, idsOf, oneTo, ranksOf } from './sequences.ts';

const deployment = useDeployment();

async function stateOf(queue: QueueApi) {
  return { queue: await queue.describe(), line: idsOf(await queue.list()) };
}

describe('a bad request gets its code and cause, and changes nothing', () => {
  const cases = BAD_REQUESTS.map(([request, options, code, names]) => ({
    title: `${request.slice(0, 70)} ${JSON.stringify(options).slice(0, 70)}`,
    request,
    options,
    code,
    names,
  }));

  test.each(cases.map((each) => [each.title, each] as const))(
    '%s',
    async (_, { request, options, code, names }) => {
      const queue = await deployment.queue();
      const absent = deployment.unusedQueue();
      const { id } = at(await queue.fill(2), 0);
      const before = await stateOf(queue);
      const [method = '', path = ''] = request
        .replace('{queue}', queue.name)
        .replace('{absent}', absent.name)
        .replace('{id}', id)
        .split(' ');
      const token = path.startsWith('/v1/admin/') ? ADMIN_TOKEN : undefined;

      const { status, headers, body } = await send(method, queue.url + path, { token, ...options });

      expect({ status, body }).toMatchObject({ status: ERROR_STATUS[code], body: { status, code } });
      expect(headers['content-type']).toMatch(/^application\/problem\+json/);
      expect(body.title).toMatch(/\w/);
      expect(body.detail).toMatch(names);
      expect(await stateOf(queue)).toEqual(before);
      await expect(absent.describe()).rejects.toMatchObject({ code: 'queue_not_found' });
    },
  );

  test('a token with any one character changed, cut short or from another queue', async () => {
    const queue = await deployment.queue();
    const { token, id } = await queue.join();
    const elsewhere = await (await deployment.queue()).join();
    // The new letter is far from the old one, since base64 ignores the lowest bits of its last character.
    const altered = Array.from(
      token,
      (character, index) =>
        token.slice(0, index) + (/[A-P]/.test(character) ? 'w' : 'A') + token.slice(index + 1),
    );
    for (const bad of [...altered, token.slice(0, -1), `${token}A`, id, elsewhere.token, ADMIN_TOKEN]) {
      await expect(queue.read({ token: bad })).rejects.toMatchObject({ status: 401, code: 'unauthorized' });
      await expect(queue.leave({ token: bad })).rejects.toMatchObject({ status: 401, code: 'unauthorized' });
    }
    expect(await queue.read({ token })).toMatchObject({ state: 'waiting' });
  });

  test("an id that is no ticket's here, even one that differs only in its queue", async () => {
    const queue = await deployment.queue();
    const { id } = await queue.join();
    const otherShard = String(BigInt(id) ^ (1n << 10n));
    await expect(queue.remove({ id: otherShard })).rejects.toMatchObject({ code: 'ticket_not_found' });
    for (const bad of ['abc', '-1', '1e17', '9'.repeat(40), `${id}.0`]) {
      expect((await queue.admin('DELETE', `/tickets/${bad}`)).body.code).toMatch(
        /^(ticket_not_found|invalid_request)$/,
      );
    }
    expect(await queue.ticket({ id })).toMatchObject({ state: 'waiting' });
  });
});

describe('input as people send it', () => {
  const FORM = 'application/x-www-form-urlencoded';
  const typed = (type: string, raw: string): RequestOptions => ({ raw, headers: { 'content-type': type } });

  test.each([
    ['no body', {}],
    ['an empty body called JSON', typed('application/json', '')],
    ['a content type and no length', { headers: { 'content-type': 'application/json' } }],
    ["curl -d ''", typed(FORM, '')],
    ["curl -d '{}'", typed(FORM, '{}')],
    ["fetch's empty string", typed('text/plain;charset=UTF-8', '')],
    ['an empty object', { json: {} }],
  ])('%s joins, leaves and clears', async (_, options) => {
    const queue = await deployment.queue();
    const { token } = await queue.join();
    expect(await queue.visitor('POST', '/tickets', options)).toMatchObject({
      status: 201,
      body: { rank: 2 },
    });
    expect((await queue.visitor('DELETE', '/ticket', { ...options, token })).body).toMatchObject({
      state: 'left',
    });
    expect((await queue.admin('POST', '/clear', options)).body).toEqual({ removedCount: 1 });
  });

  const title = 'Café 100% a+b=c&d 한글 🎫';
  const json = JSON.stringify({ title });
  test.each([
    ["curl -d's content type", typed(FORM, json)],
    ['a charset', typed('Application/JSON; charset=UTF-8', json)],
    ['a byte order mark', typed('application/json', `\ufeff${json}`)],
    ['Windows line ends', typed(FORM, `{\r\n\t"title": "${title}"\r\n}\r\n`)],
  ])('JSON with %s is read exactly', async (_, options) => {
    const queue = await deployment.queue();
    expect((await queue.admin('PATCH', '', options)).body).toMatchObject({ settings: { title } });
  });

  test.each(['bearer ', 'BEARER ', 'Bearer  '])('%j is the Bearer scheme', async (scheme) => {
    const queue = await deployment.queue();
    const { token } = await queue.join();
    const visitor = await queue.visitor('GET', '/ticket', { headers: { authorization: scheme + token } });
    const admin = await queue.admin('GET', '', { headers: { authorization: scheme + ADMIN_TOKEN } });
    expect([visitor.status, admin.status]).toEqual([200, 200]);
  });

  test('any text is a user id, compared exactly and given back exactly', async () => {
    const userIds = [
      ...['kim', 'Kim', ' kim', 'kim ', 'caf\u00e9', 'cafe\u0301', '김민수', '👩‍👩‍👧', '\ufeffkim', '\ufffd'],
      ...[
        '\0',
        'a\0b',
        'a\0c',
        'a\nb',
        'a\tb',
        'a\u001fb',
        'a|b',
        'a:b',
        'a,b',
        '{demo}',
        '"',
        '\\',
        '%s',
        '<b>',
      ],
      ...['__proto__', 'constructor', 'null', '0', '007', '1e3', 'x'.repeat(256), '🎫'.repeat(256)],
    ];
    const visitors = userIds.map((userId) => ({ userId }));
    const queue = await deployment.queue();
    const tickets = await queue.bulkJoin(visitors);
    expect(ranksOf(tickets)).toEqual(oneTo(userIds.length));
    expect(idsOf(await queue.bulkJoin(visitors))).toEqual(idsOf(tickets));
    for (const given of [tickets, await queue.list(), (await queue.drain(100)).admitted]) {
      expect(given.map(({ userId }) => userId)).toEqual(userIds);
    }
  });

  test('the largest bulk join fits in a request', async () => {
    const queue = await deployment.queue();
    const visitors = oneTo(1000).map((index) => ({ userId: String(index).padEnd(256, '한') }));
    expect(await queue.bulkJoin(visitors)).toMatchObject(visitors);
  });

  test('a key may be any 16 to 128 printable ASCII characters', async () => {
    const queue = await deployment.queue();
    for (const key of ['x'.repeat(16), 'X'.repeat(16), 'x'.repeat(128), '"{a b}", \\|~:;%00 \'!']) {
      expect((await queue.join(key)).id).toBe((await queue.join(key)).id);
    }
    expect(await queue.describe()).toMatchObject({ joined: 4 });
  });
});
