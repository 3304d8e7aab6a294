import { redisProblems } from './named-redis.ts';
import { BadValue, VARIABLES } from './variables.ts';

export type VariableName = keyof typeof VARIABLES;
export type Environment = { readonly [Name in VariableName]: ReturnType<(typeof VARIABLES)[Name]> };

const NAMES = Object.keys(VARIABLES) as VariableName[];

/** Checks every variable, and throws one error with a line for each that is wrong. A blank one is unset. */
export function readEnvironment(env: NodeJS.ProcessEnv): Environment {
  const text = (name: VariableName): string | undefined => env[name]?.trim() || undefined;
  const problems: string[] = [];
  const values: Record<string, unknown> = {};
  for (const name of NAMES) {
    try {
      values[name] = VARIABLES[name](text(name));
    } catch (error) {
      if (!(error instanceof BadValue)) throw error;
      problems.push(`${name} ${error.message}.`);
    }
  }
  problems.push(...redisProblems(text));
  if (problems.length > 0) throw new Error(problems.join('\n'));
  return values as Environment;
}

/** Names that look like Fairline's but mean nothing to it, most likely typos. */
export function unknownVariables(env: NodeJS.ProcessEnv): string[] {
  return Object.keys(env).filter((name) => /^FAIRLINE_/i.test(name) && !Object.hasOwn(VARIABLES, name));
}
