import type { Note } from '../executor/notes/notes.ts';
import type { AnswerResult } from '../executor/resume/answer.ts';
import type { Listener } from '../journal/events.ts';
import { type Colors, printWarning, renderNext, shown } from './output.ts';

export function renderStop(runs: readonly { command: string; pid: number }[]): string {
  if (runs.length === 0) return 'No run is live.';
  return runs
    .map(({ command, pid }) => `\`${shown(command)}\` (process ${pid}) will stop before its next call.`)
    .join('\n');
}

export function renderSent(phase: string, { heldBack }: Note, colors: Colors): string {
  if (!heldBack) return `The next call of ${shown(phase)} will see the note.`;
  return [
    `${colors.yellow('The note is held back.')} ${shown(heldBack)}`,
    'It goes out once that exists. To replace it, send another with --clear.',
  ].join('\n');
}

export function noteJson({ id, sentAt, text, heldBack }: Note): object {
  return { id, sentAt, text, heldBack };
}

export function renderAnswer({ step, name, next }: AnswerResult, colors: Colors): string {
  const text = shown(`Your answer is in the plan, and step ${step} (${name}) is pending.`);
  return `${text}\n${renderNext(next, colors)}`;
}

export const printWarnings: Listener = (entry) => {
  if (entry.type === 'warning') printWarning(entry.message);
};
