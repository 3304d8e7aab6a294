import type { ErrorCode, Problem } from '#protocol';
import { type EXIT, Failure } from '../failure.ts';

const KINDS: Partial<Record<ErrorCode, keyof typeof EXIT>> = {
  invalid_request: 'badInput',
  too_large: 'badInput',
  unauthorized: 'unauthorized',
  unavailable: 'unreachable',
};

/** Where the server's words name a part of the HTTP API, the command that stands for it. */
function inOurWords(detail: string): string {
  return detail
    .replace('Use PATCH', 'Use `fairline set`')
    .replace('?force=true', '--force')
    .replace(', without quotes', '');
}

/** Fairline's own refusal of a request. */
export class ApiFailure extends Failure {
  readonly problem: Problem;

  constructor(problem: Problem, tokenSource: string) {
    super(KINDS[problem.code] ?? 'refused', inOurWords(problem.detail));
    this.problem = problem;
    if (problem.code === 'unauthorized') this.advice.push(`The token came from ${tokenSource}.`);
    if (problem.code === 'queue_not_found') this.advice.push('`fairline queues` lists the queues.');
  }
}
