import { daysFrom } from '../numbers/calendar.ts';
import type { QueueConfig } from '../queues/queue-config.ts';
import { OutOfMemory } from '../scripts/refusals.ts';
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

/** Joins visitors by themselves. A Redis that is out of memory takes no newcomers, but holders keep their places. */
export async function runOwnJoins(
  runner: ScriptRunner,
  queue: string,
  entrants: Entrant[],
): Promise<Ran<'rejoin'>> {
  try {
    return await runJoin(runner, queue, entrants);
  } catch (error) {
    if (!(error instanceof OutOfMemory)) throw error;
    return runner.run('rejoin', queue, (config) => {
      const { visitors } = encodeEntrants(config, entrants);
      if (!visitors) throw error;
      return { visitors };
    });
  }
}
