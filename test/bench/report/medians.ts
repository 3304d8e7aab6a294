import type { ContenderName, Figures, Results, Size } from '../scenario.ts';

export type Rounds = Pick<Results, 'rounds'>;

interface Selection {
  figure?: keyof Figures;
  contender?: ContenderName;
  size?: Size;
}

/** By default, Fairline's rates with 1,000 waiting, in rising order. */
export function valuesOf({ rounds }: Rounds, scenario: string, selection: Selection = {}): number[] {
  const { figure = 'perSecond', contender = 'Fairline', size = 'shallow' } = selection;
  return rounds
    .filter((round) => round.scenario === scenario && round.contender === contender && round.size === size)
    .map(({ figures }) => figures[figure])
    .sort((a, b) => a - b);
}

/** NaN if there was no such round. */
export function medianOf(results: Rounds, scenario: string, selection?: Selection): number {
  const sorted = valuesOf(results, scenario, selection);
  const middle = (sorted.length - 1) / 2;
  return (Number(sorted[Math.floor(middle)]) + Number(sorted[Math.ceil(middle)])) / 2;
}

export function depthRatio(results: Rounds, scenario: string): number {
  return medianOf(results, scenario, { size: 'deep' }) / medianOf(results, scenario);
}
