/** What can move the cursor, start an escape sequence, break a line or reorder what is shown. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Spells control characters as JSON does, so that JSON keeps its value. */
export function visible(text: string): string {
  return text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function block(lines: string[]): string {
  return lines.map((line) => `${visible(line)}\n`).join('');
}

/** The result of a command. */
export function print(lines: string[]): void {
  process.stdout.write(block(lines));
}

/** Whatever is not the result. */
export function warn(lines: string[]): void {
  process.stderr.write(block(lines));
}

/** A reader that has seen enough, such as `head`, is no failure. */
export function endQuietlyWithPipe(): void {
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE') process.exit();
    warn([`Cannot write the output: ${message}`]);
    process.exit(1);
  });
}
