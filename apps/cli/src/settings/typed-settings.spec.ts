import { readSettings } from './typed-settings.ts';

test.each([
  ['capacity=10,000', { capacity: 10_000 }],
  ['Rate-Per_Minute= 5 ', { ratePerMinute: 5 }],
  ['capacity=NULL', { capacity: null }],
  ['title=off', { title: 'off' }],
  ['title=007', { title: '007' }],
  ['message=a=b\nc', { message: 'a=b\nc' }],
  ['visitSeconds=10m', { visitSeconds: 600 }],
  ['visitSeconds=90', { visitSeconds: 90 }],
  ['status=Paused', { status: 'paused' }],
  ['inviteOnly=no', { inviteOnly: false }],
  ['lanes=["vip", "general"]', { lanes: ['vip', 'general'] }],
  [
    'allowedOrigins=https://a.example http://[::1]',
    { allowedOrigins: ['https://a.example', 'http://[::1]'] },
  ],
  ['bypassRanges=', { bypassRanges: [] }],
  ['color=2563eb', { color: '#2563eb' }],
  ['opensAt=2027-03-01t10:00z', { opensAt: '2027-03-01T10:00:00Z' }],
])('%j is read as %j', (word, settings) => {
  expect(readSettings([word])).toEqual(settings);
});

test('a logo is read from its file', () => {
  expect(readSettings(['logo=apps/web/src/icon.svg']).logo).toMatch(/^data:image\/svg\+xml;base64,PHN2Z/);
});

test.each([
  [['capacity=1,5'], 'capacity must be a whole number, not "1,5"'],
  [['visitSeconds=10ms'], 'visitSeconds must be whole seconds'],
  [['rate=5'], 'Did you mean ratePerMinute?'],
  [['title=Big', 'sale'], 'Put quotes around'],
  [['capacity=1', 'capacity=2'], 'given twice'],
  [['opensAt=2027-02-30 10:00'], 'must be a date and time'],
  [['opensAt=03/01/2027'], 'must be a date and time'],
  [['logo=missing.png'], 'logo cannot be read'],
])('%j is refused: %s', (words, message) => {
  expect(() => readSettings(words)).toThrow(message);
});
