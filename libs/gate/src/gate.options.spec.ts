import { type GateOptions, readOptions } from './gate.options.ts';

const good = { url: 'https://queue.example', queue: 'sale' };

test.each([
  [{ url: undefined }, 'url must be an address'],
  [{ url: 'localhost:3000' }, 'url must be an address'],
  [{ internalUrl: 'http://user:secret@fairline' }, 'internalUrl must be an address'],
  [{ siteUrl: 'https://shop.example/buy' }, 'siteUrl must be an origin'],
  [{ queue: undefined }, 'queue must be a name'],
  [{ queue: 'Big Sale' }, 'queue must be a name'],
  [{ exempt: '/static/' }, 'exempt must be an array'],
  [{ exempt: ['static/'] }, 'exempt must be an array'],
  [{ exempt: ['/*.css'] }, 'exempt must be an array'],
  [{ whenUnreachable: true }, 'whenUnreachable must be "closed" or "open"'],
  [{ timeoutMs: '500' }, 'timeoutMs must be a whole number'],
  [{ onError: 'log' }, 'onError must be a function'],
  [{ exmpt: [] }, 'exmpt is not an option'],
])('refuses %j by name', (bad, message) => {
  expect(() => readOptions({ ...good, ...bad } as GateOptions)).toThrow(`fairline/gate: ${message}`);
});

test('takes addresses as people paste them', () => {
  expect(
    readOptions({ ...good, url: ' HTTPS://Queue.example/_fairline/ ', siteUrl: 'https://shop.example/' }),
  ).toMatchObject({
    url: 'https://queue.example/_fairline',
    internalUrl: 'https://queue.example/_fairline',
    siteUrl: 'https://shop.example',
    whenUnreachable: 'closed',
  });
});

test('exempts folders and single paths, and "/" only as itself', () => {
  const { isExempt } = readOptions({ ...good, exempt: ['/', '/health', '/static/', '/img/*', '/안내'] });
  const open = [
    '/',
    '/health',
    '/static/a/b.css',
    '/static/[...slug].js',
    '/img/50%25%20off.png',
    encodeURI('/안내'),
  ];
  const gated = [
    '/buy',
    '/health/x',
    '/staticky',
    '/static/%252e%252e/buy',
    '/static/..;/buy',
    '/static/.%00./buy',
  ];
  expect([...open, ...gated].filter(isExempt)).toEqual(open);
});
