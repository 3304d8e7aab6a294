import { InvalidArgumentError } from 'commander';
import { QUEUE_NAME } from '#protocol';
import { wholeNumberIn } from './typed-number.ts';

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = wholeNumberIn(text);
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export function queueName(text: string): string {
  if (QUEUE_NAME.test(text)) return text;
  throw new InvalidArgumentError(
    'A queue\'s name has up to 64 lower-case letters, digits, "-" or "_", and starts with a letter or digit.',
  );
}
