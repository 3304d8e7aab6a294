import { daysFrom } from '../numbers/calendar.ts';
import type { QueueConfig } from '../queues/queue-config.ts';
import type { Ran, ScriptRunner } from '../scripts/script-runner.ts';
import type { QueueScripts } from '../scripts/script-types.ts';
import { encodeEntrants, type Entrant } from './entrant.ts';

type JoinOptions = Pick<QueueScripts['join']['args'], 'together' | 'operation'>;

/** Runs the join script. The first call of a day writes nothing and asks for the calendar. */
export async function runJoin(
  runner: ScriptRunner,
  queue: string,
  entrants: Entrant[],
  optionsFor?: (config: QueueConfig) => JoinOptions,
): Promise<Ran<'join'>> {
  for (let time: number | undefined; ;) {
    const result = await runner.run('join', queue, (config) => ({
      ...encodeEntrants(config, entrants),
      days: time === undefined ? undefined : daysFrom(time, config.settings.timeZone),
      ...optionsFor?.(config),
    }));
    if (result.daysFrom === undefined) return result;
    time = result.daysFrom;
  }
}
