import { createColors } from 'picocolors';
import { interruptedError } from '../system/interruption.ts';
import { isWindows } from '../system/platform.ts';
import { maskedJson, maskSecrets } from '../system/secrets.ts';
import { asciiJson, oneLine, printable } from '../system/text.ts';

export type Colors = ReturnType<typeof createColors>;

export function isTerminal(stream: NodeJS.WriteStream): boolean {
  // isTTY is undefined for a pipe, and picocolors would take that as leave to choose for itself.
  return Boolean(stream.isTTY) && process.env.TERM !== 'dumb';
}

export function colorsFor(stream: NodeJS.WriteStream): Colors {
  return createColors(isTerminal(stream) && !process.env.NO_COLOR);
}

/** Any text from a file, an agent or a program passes through here before it is coloured and shown. */
export function shown(text: string): string {
  return printable(maskSecrets(text));
}

export function indent(text: string, margin = '  '): string {
  return text.replace(/^(?=.)/gm, () => margin);
}

/** For text that shares its line with other things. */
export const SHORT_LINE = 200;

/** Such text on one line. It is masked before it is cut, since no mask finds half a secret. */
export function shownLine(text: string, limit = 1000): string {
  return oneLine(shown(text), limit);
}

export function renderNext(command: string | undefined, colors: Colors, lead = 'Next:'): string {
  return command === undefined ? '' : `${colors.dim(lead)} ${shownLine(command)}`;
}

/** A result, on stdout. */
export function printResult(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  const json = maskedJson(value, 2);
  printResult(isWindows && !process.stdout.isTTY ? asciiJson(json) : json);
}

/** Progress or a warning, on stderr. */
export function printProgress(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** A question goes to stderr. With --json a script is listening, and nothing is asked. */
export function canAsk({ json }: { json: boolean }): boolean {
  return !json && Boolean(process.stdin.isTTY) && isTerminal(process.stderr);
}

/** Puts one question to the person. Cancelling it interrupts the command. */
export async function ask<T>(
  question: (prompts: typeof import('@clack/prompts'), output: NodeJS.WriteStream) => Promise<T | symbol>,
): Promise<T> {
  const answer = await question(await import('@clack/prompts'), process.stderr);
  if (typeof answer === 'symbol') throw interruptedError();
  return answer;
}

export function printWarning(message: string): void {
  printProgress(`${colorsFor(process.stderr).yellow('warning:')} ${shown(message)}`);
}

/** What a planner or reviewer is doing, on stderr. Its reply is shown later, in a form that can be read. */
export function printActivity(text: string): void {
  const line = shownLine(text, 300);
  if (line !== '' && !/^(\{|```)/.test(line)) printProgress(colorsFor(process.stderr).dim(`  ${line}`));
}
