import { readEnvironment } from '../config/environment.ts';
import { limitsOf } from './limits.ts';

test.each([
  [{}, Infinity, 50_000, 37_500],
  [{}, 1024, 768, 576],
  [{}, 256, 128, 96],
  [{ FAIRLINE_MAX_SOCKETS: '90000' }, 1_048_576, 120_000, 90_000],
  [{ FAIRLINE_MAX_CONNECTIONS: '100' }, 1024, 100, 75],
])('%j with %d files allows %d connections and %d sockets', (env, files, connections, sockets) => {
  expect(limitsOf(readEnvironment(env), files)).toMatchObject({ connections, sockets });
});

test.each(['FAIRLINE_MAX_CONNECTIONS', 'FAIRLINE_MAX_SOCKETS'])(
  '%s beyond the file limit is refused',
  (name) => {
    expect(() => limitsOf(readEnvironment({ [name]: '1000' }), 1024)).toThrow(
      new RegExp(`^${name}.* 768 .*ulimit`),
    );
  },
);
