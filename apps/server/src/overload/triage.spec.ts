import type { IncomingMessage, ServerResponse } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { LoadGauge } from './load-gauge.ts';
import { refusedPages, Triage } from './triage.ts';

async function fateAtWorst(line: string) {
  const gauge = new LoadGauge();
  for (let second = 0; second < 10; second++) gauge.sample(second * 1000);
  const [method, url] = line.split(' ');
  const req = { method, url, headers: {}, socket: {} } as IncomingMessage;
  let fate = 'unanswered';
  const writeHead = (status: number, headers: Record<string, string>) => ({
    end: () => (fate = `${status}, retry after ${headers['retry-after']}`),
  });
  const triage = new Triage(gauge, () => (fate = refusedPages.has(req) ? 'told to wait' : 'served'));
  triage.take(req, { req, writeHead } as unknown as ServerResponse);
  await nextTurn();
  return fate;
}

test.each([
  'GET /healthz',
  'GET /readyz',
  'GET /metrics',
  'POST /v1/admin/queues/demo/tickets',
  'GET /v1/gate/demo/nginx',
  'POST /v1/queues/demo/visit/check',
  'POST /v1/queues/demo/ticket/renew',
  'DELETE /v1/queues/demo/ticket',
])('%s is never shed', async (line) => {
  expect(await fateAtWorst(line)).toBe('served');
});

test.each(['POST /v1/queues/demo/tickets/', 'GET /v1/queues/demo/ticket?peek=true', 'GET /v1/queues/demo'])(
  '%s is refused at worst',
  async (line) => {
    expect(await fateAtWorst(line)).toMatch(/^503, retry after [1-3]$/);
  },
);

test('the waiting page words its own refusal', async () => {
  expect(await fateAtWorst('GET /q/demo?return=/')).toBe('told to wait');
});
