import { measureMillion } from './million.ts';
import { profiled, selfTimes } from './profile/profiler.ts';
import { format } from './report/format.ts';
import { selfTimeTable } from './report/tables.ts';
import type { Part, Results, Scenario } from './scenario.ts';
import { type RunOptions, Stage } from './stage.ts';

const WARM_UP_SECONDS = 1;

function showProfile(file: string): void {
  console.log(`\n${file}\n\n${selfTimeTable(selfTimes(file))}\n`);
}

async function runScenario(stage: Stage, { name, entries, stretch = 1 }: Scenario): Promise<void> {
  const { rounds, profile } = stage.options;
  const seconds = Math.ceil(stage.options.seconds * stretch);
  const chosen = entries.filter(({ contender }) => !profile || contender === 'Fairline');
  for (const entry of chosen) await entry.run(stage, WARM_UP_SECONDS);

  for (let round = 1; round <= (profile ? 1 : rounds); round++) {
    // Turning the order round cancels a steady drift in the machine's speed.
    for (const entry of round % 2 === 1 ? chosen : chosen.toReversed()) {
      const { contender, size } = entry;
      const file = profile && `${name}-${size}.cpuprofile`;
      const figures = await entry.run(stage, seconds, file);
      console.error(`${name}, round ${round}, ${contender}, ${size}: ${format(figures.perSecond)} a second`);
      stage.results.rounds.push({ scenario: name, contender, size, figures });
      if (file) showProfile(file);
    }
  }
  await stage.noteLongestCall(name);
}

async function runMillion(stage: Stage): Promise<void> {
  if (!stage.options.profile) return measureMillion(stage);
  const file = 'million.cpuprofile';
  await profiled((await stage.room('Fairline')).server.pid, file, () => measureMillion(stage));
  showProfile(file);
}

/** Adds a part's figures to `results`, and throws at the first wrong reply. */
export async function runPart(part: Part, options: RunOptions, results: Results): Promise<void> {
  await using stage = new Stage(part, options, results);
  for (const scenario of part.scenarios) await runScenario(stage, scenario);
  if (part.million) await runMillion(stage);
}
