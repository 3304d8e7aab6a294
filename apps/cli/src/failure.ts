export const EXIT = { refused: 1, badInput: 2, unreachable: 3, unauthorized: 4, interrupted: 130 } as const;

/** An expected end of a command: one line for the cause, and any for what to do next. */
export class Failure extends Error {
  readonly kind: keyof typeof EXIT;
  readonly advice: string[];

  constructor(kind: keyof typeof EXIT, message: string, ...advice: string[]) {
    super(message);
    this.kind = kind;
    this.advice = advice;
  }
}
