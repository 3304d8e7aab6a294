import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import type { Queue, Ticket, TicketPage } from '#protocol';
import { QueueApi } from '../support/api.ts';
import { startProcess } from '../support/processes.ts';
import { useStage } from '../support/stage.ts';
import { until } from '../support/wait.ts';
import { BIN, operatorEnv, runFairline } from './fairline.ts';

const stage = useStage({ ownRedis: true });
const env = () => operatorEnv(stage.proxy.url);
const fairline = (...args: string[]) => runFairline(args, env());
/** A verb on the test's queue. */
const run = (verb: string, ...args: string[]) => fairline(verb, stage.queue.name, ...args);
const counts = async () => (await stage.queue.describe()).counts;
const settings = async () => (await stage.queue.describe()).settings;

async function json<Reply>(verb: string, ...args: string[]): Promise<Reply> {
  const { code, stdout, stderr } = await run(verb, ...args, '--json');
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return JSON.parse(stdout) as Reply;
}

test('queues lists them, aligned with Korean', async () => {
  await stage.queue.update({ title: '한정판 운동화' });
  await stage.queue.fill(3);
  const [heading = '', row = ''] = (await fairline('queues')).stdout.split('\n');
  expect(row).toMatch(/한정판 운동화 {2}open +manual +3 +0 +0$/);
  // Each of the six syllables takes two columns.
  expect(row.indexOf('open') + 6).toBe(heading.indexOf('STATUS'));
  expect(JSON.parse((await fairline('queues', '--json')).stdout)).toEqual({
    queues: [await stage.queue.describe()],
  });
});

test("create takes words and options, uses the operator's zone, and never resets a queue", async () => {
  const made = new QueueApi(stage.queue.url);
  const args = [
    'create',
    made.name,
    '--public-board',
    'title=2027',
    '--capacity',
    '1,000',
    '--ratePerMinute=5',
  ];
  expect(await fairline(...args)).toMatchObject({ code: 0, stderr: '' });
  expect((await made.describe()).settings).toMatchObject({
    title: '2027',
    capacity: 1000,
    ratePerMinute: 5,
    publicBoard: true,
    timeZone: 'Asia/Seoul',
  });
  expect((await fairline(...args)).code).toBe(0);
  const other = await fairline(...args, 'timeZone=UTC');
  expect(other.code).toBe(1);
  expect(other.stderr).toContain('another timeZone. Use `fairline set`');
  await made.destroy();
});

test('set changes only what is named', async () => {
  await stage.queue.update({ capacity: 5 });
  const reply = await json<Queue>(
    'set',
    'capacity=off',
    'lanes=vip, general',
    '--opens-at',
    '2099-03-01 9:00',
  );
  expect(reply).toEqual(await stage.queue.describe());
  expect(reply.settings).toMatchObject({
    title: 'Sale',
    capacity: null,
    lanes: ['vip', 'general'],
    opensAt: '2099-03-01T09:00:00+09:00',
  });
});

test.each([
  ['2099-07-01 10:00', 0, '2099-07-01T10:00:00-04:00'],
  ['2099-01-01 10:00', 0, '2099-01-01T10:00:00-05:00'],
  ['2037-03-08 02:30', 2, 'the clocks skip it'],
  ['2037-11-01 01:30', 2, 'add -04:00 or -05:00'],
])('in New York, opensAt=%s exits with %i and says %s', async (time, code, said) => {
  const outcome = await runFairline(['set', stage.queue.name, `opensAt=${time}`], {
    ...env(),
    TZ: 'America/New_York',
  });
  expect(outcome.code).toBe(code);
  expect(outcome.stdout + outcome.stderr).toContain(said);
});

test('status gives the counts, and says when nobody will be admitted', async () => {
  await stage.queue.fill(3);
  await stage.queue.drain(1);
  const { stdout } = await run('status');
  expect(stdout).toMatch(/Admission is manual: nobody gets in[^]*Waiting +2\n +Inside +1\n[^]*title +Sale/);
  expect(await json('status')).toMatchObject(await stage.queue.describe());
});

test('status --watch follows the queue through an outage', async () => {
  const watch = startProcess(process.execPath, [BIN, 'status', stage.queue.name, '--watch'], { env: env() });
  await watch.waitFor(/Waiting +0/);
  stage.proxy.fault = () => ({ status: 503 });
  await watch.waitFor(/out of date/);
  await stage.queue.fill(2);
  stage.proxy.fault = () => undefined;
  await watch.waitFor(/Waiting +2/);
  await watch.kill();
  expect(watch.output()).not.toContain('\x1b');
});

test('pause, close and resume set the status', async () => {
  expect((await run('pause')).stdout).toContain('is paused');
  expect((await settings()).status).toBe('paused');
  expect((await run('close', '--message', 'Sold out')).stdout).toContain('Visitors see: Sold out');
  expect(await settings()).toMatchObject({ status: 'closed', message: 'Sold out' });
  await run('resume', '--message', 'off');
  expect(await settings()).toMatchObject({ status: 'open', message: null });
});

test('drain calls the first to a desk, and --all the rest', async () => {
  const [first] = await stage.queue.fill(4);
  const { stdout } = await run('drain', '--count', '1', '--desk', '2');
  expect(stdout).toMatch(new RegExp(`${first?.alias} +admitted +2 .*\nAdmitted 1; 3 still waiting`));
  expect(await json('drain', '--all')).toEqual({ admittedCount: 3, waiting: 0 });
});

test('a large drain goes in steps, and neither a lost reply nor a 503 admits anyone extra', async () => {
  const tickets = await stage.queue.fill(2600);
  const faults = [undefined, 'lose-reply', { status: 503 }] as const;
  stage.proxy.fault = () => faults[stage.proxy.seen.length - 1];
  const reply = await json<{ admitted: Ticket[]; waiting: number }>('drain', '--count', '2,500');
  expect(reply.admitted.map(({ id }) => id)).toEqual(tickets.slice(0, 2500).map(({ id }) => id));
  expect(reply.waiting).toBe(100);
  expect(stage.proxy.seen).toHaveLength(5);
  expect((await run('drain', '--count', '5000')).stdout).toBe('Admitted 100; 0 still waiting.\n');
});

test('an interrupted drain names the key that finishes it', async () => {
  await stage.queue.fill(1500);
  stage.proxy.fault = () => (stage.proxy.seen.length > 1 ? { status: 503 } : undefined);
  const drain = startProcess(process.execPath, [BIN, 'drain', stage.queue.name, '-n', '1200'], {
    env: env(),
  });
  await until(() => stage.proxy.seen.length > 1);
  expect(await drain.kill('SIGINT')).toBe(130);
  const [resume] = await drain.waitFor(/--idempotency-key \S+/);
  stage.proxy.fault = () => undefined;
  expect((await run('drain', '-n', '1200', ...resume.split(' '))).code).toBe(0);
  expect(await counts()).toMatchObject({ admitted: 1200, waiting: 300 });
});

test('clear removes the line with a reason, and counts it once after a lost reply', async () => {
  const [, second] = await stage.queue.fill(3);
  await stage.queue.drain(1);
  stage.proxy.fault = () => (stage.proxy.seen.length === 1 ? 'lose-reply' : undefined);
  expect(await json('clear', '--reason', 'Sold out')).toEqual({ removedCount: 2 });
  expect(await stage.queue.ticket(second as Ticket)).toMatchObject({ state: 'removed', reason: 'Sold out' });
  expect(await counts()).toMatchObject({ admitted: 1 });
});

test('tickets lists by page and looks up', async () => {
  const tickets = await stage.queue.bulkJoin([{}, { userId: 'a&b=c' }, {}]);
  const first = await run('tickets', '--limit', '2');
  expect(first.stdout.match(/\d{18}/g)).toEqual(tickets.slice(0, 2).map(({ id }) => id));
  expect(first.stderr).toContain('--all');
  expect((await run('tickets', '--limit', '2', '--all')).stdout.match(/\d{18}/g)).toHaveLength(3);
  expect((await json<TicketPage>('tickets', '--user-id', 'a&b=c')).tickets).toMatchObject([{ rank: 2 }]);
  expect((await run('tickets', '--state', 'admitted')).stdout).toBe('No ticket is admitted.\n');
});

test('remove takes an id, a number, an alias or a user id', async () => {
  const [byId, , byAlias] = await stage.queue.bulkJoin([{}, {}, {}, { userId: 'ann' }, { userId: 'stays' }]);
  expect(await json('remove', String(byId?.id), '--reason', 'Bot')).toMatchObject({
    state: 'removed',
    reason: 'Bot',
  });
  for (const name of [
    ['--number', '2'],
    ['--alias', String(byAlias?.alias)],
    ['--user-id', 'ann'],
  ])
    expect((await run('remove', ...name)).stdout).toMatch(/^Removed /);
  expect((await run('remove', '--number', '2')).stdout).toContain('had already ended');
  expect((await run('remove', '--user-id', 'nobody')).code).toBe(1);
  expect((await run('remove', '--user-id', '')).code).toBe(2);
  expect(await stage.queue.list()).toMatchObject([{ userId: 'stays' }]);
});

test('delete needs --force while people wait', async () => {
  await stage.queue.fill(1);
  const refused = await run('delete');
  expect(refused.code).toBe(1);
  expect(refused.stderr).toContain('--force');
  expect((await run('delete', '--force')).code).toBe(0);
  const gone = await run('status', '--json');
  expect(gone.code).toBe(1);
  expect(JSON.parse(gone.stdout)).toMatchObject({ code: 'queue_not_found' });
});

test('terminal escapes and bidi controls stay visible text', async () => {
  const hostile = '\x1b]0;x\x07\x9b2J\u202e\r\nend';
  await stage.queue.update({ title: hostile, message: hostile });
  await stage.queue.bulkJoin([{ userId: hostile }]);
  const outcomes = await Promise.all([fairline('queues'), run('status'), run('tickets'), run('pause')]);
  for (const { stdout } of outcomes)
    expect(stdout).toContain(String.raw`\u001b]0;x\u0007\u009b2J\u202e\u000d\u000aend`);
  const { stdout } = await run('tickets', '--json');
  const { stderr } = await run('set', `timeZone=${hostile}`);
  expect(stdout + stderr).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(stdout)).toMatchObject({ tickets: [{ userId: hostile }] });
});

test.each([
  [['drain'], '--count <n>, or --all'],
  [['drain', '--all', '--count', '1'], 'cannot be used with'],
  [['drain', '--count', '0'], 'whole number from 1'],
  [['set'], 'Name a setting'],
  [['set', 'title=New', 'capacity=0'], 'capacity must be a whole number from 1'],
  [['remove', 'Brave Whale'], '--alias'],
])('%j is bad input, and changes nothing', async ([verb = '', ...args], said) => {
  await stage.queue.fill(1);
  const before = await stage.queue.describe();
  const outcome = await run(verb, ...args);
  expect(outcome).toMatchObject({ code: 2, stdout: '' });
  expect(outcome.stderr).toContain(said);
  expect(await stage.queue.describe()).toEqual(before);
});

test('a closed pipe ends it quietly', async () => {
  const child = spawn(process.execPath, [BIN, 'status', stage.queue.name, '--watch'], { env: env() });
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
});
