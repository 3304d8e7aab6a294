import { readEnvironment, unknownVariables } from './environment.ts';

const [OLD, NEW] = ['o'.repeat(32), 'n'.repeat(32)];
const CREDENTIALS = { FAIRLINE_SECRET: OLD, FAIRLINE_ADMIN_TOKEN: 't'.repeat(16) };

test('with nothing set it listens on loopback and trusts only loopback', () => {
  expect(readEnvironment({})).toEqual({
    HOST: '127.0.0.1',
    PORT: 3000,
    FAIRLINE_DATA_DIR: '.fairline',
    FAIRLINE_TRUST_PROXY: ['127.0.0.0/8', '::1/128'],
    FAIRLINE_LOG_LEVEL: 'info',
    FAIRLINE_REPLICA_ACKS: 'auto',
    FAIRLINE_WORKERS: 1,
    FAIRLINE_SLOW_CLIENT_SECONDS: 30,
    FAIRLINE_STOP_DELAY_SECONDS: 0,
    REDIS_TLS: false,
  });
});

test.each([
  ['PORT', '', 3000],
  ['PORT', ' 8080\r', 8080],
  ['PORT', '0', 0],
  ['HOST', '[::1]', '::1'],
  ['REDIS_URL', 'REDISS://user:p%40ss@localhost:6380/2', 'rediss://user:p%40ss@localhost:6380/2'],
  ['FAIRLINE_SECRET', `${NEW}, ${OLD},`, [NEW, OLD]],
  [
    'FAIRLINE_TRUST_PROXY',
    '10.0.0.0/8, fd00::1,loopback',
    ['10.0.0.0/8', 'fd00::1', '127.0.0.0/8', '::1/128'],
  ],
  ['FAIRLINE_LOG_LEVEL', 'DEBUG', 'debug'],
])('%s=%j is read as %j', (name, text, value) => {
  expect(readEnvironment({ ...CREDENTIALS, [name]: text })).toHaveProperty(name, value);
});

test.each([
  ['PORT', '65536'],
  ['PORT', '80.5'],
  ['PORT', '0x50'],
  ['HOST', 'http://localhost'],
  ['HOST', 'localhost:3000'],
  ['FAIRLINE_DATA_DIR', '~/fairline'],
  ['FAIRLINE_TRUST_PROXY', 'true'],
  ['FAIRLINE_TRUST_PROXY', '1'],
  ['FAIRLINE_TRUST_PROXY', '10.0.0.0/33'],
  ['FAIRLINE_LOG_LEVEL', 'loud'],
])('%s=%j is refused by name', (name, text) => {
  expect(() => readEnvironment({ [name]: text })).toThrow(new RegExp(`^${name} `));
});

test.each([
  ['REDIS_URL', 'hunter2@localhost:6379'],
  ['REDIS_URL', 'http://:hunter2@localhost'],
  ['REDIS_URL', 'redis://:hunter2#1@localhost'],
  ['REDIS_URL', 'redis://:hunter2%@localhost'],
  ['REDIS_URL', 'redis://:hunter2@localhost/first'],
  ['FAIRLINE_SECRET', 'hunter2'],
  ['FAIRLINE_SECRET', `${OLD},hunter2`],
  ['FAIRLINE_ADMIN_TOKEN', 'hunter2'],
  ['FAIRLINE_ADMIN_TOKEN', 'hunter2 with spaces in it'],
])('%s=%j is refused without being repeated', (name, text) => {
  expect(() => readEnvironment({ ...CREDENTIALS, [name]: text })).toThrow(
    new RegExp(`^${name} (?![^]*hunter2)`),
  );
});

test('a named Redis needs both secrets', () => {
  expect(() => readEnvironment({ REDIS_URL: 'redis://localhost' })).toThrow(
    /^FAIRLINE_SECRET must be set.*\nFAIRLINE_ADMIN_TOKEN must be set/,
  );
});

test("only names that look like Fairline's count as unknown", () => {
  const env = { ...CREDENTIALS, PATH: '', FAIRLINE_PORT: '', fairline_secret: '' };
  expect(unknownVariables(env)).toEqual(['FAIRLINE_PORT', 'fairline_secret']);
});
