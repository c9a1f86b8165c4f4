import type { LogEntry, LoggedAttempt, PhaseLog } from '../state/log.ts';
import { timestamp } from '../system/clock.ts';
import { type Colors, indent, shown } from './output.ts';
import { renderEntry, withTime, workerLabels } from './run/lines.ts';

/** As a run shows it, but with the whole transcript and each cause in full. */
export function logRenderer(colors: Colors): (entry: LogEntry) => string | undefined {
  const label = workerLabels(colors);
  return (entry) => {
    if (entry.type === 'run-started') {
      return colors.bold(`\nRun ${Number.parseInt(entry.run, 10)}, started ${timestamp(new Date(entry.at))}`);
    }
    let text = renderEntry(entry, colors);
    if (entry.type === 'attempt-failed')
      text = `  ${colors.red('✗ Refused.')}\n${indent(shown(entry.cause), '    ')}`;
    if (entry.type === 'run-ended')
      text = shown(`The run ended: ${entry.outcome}. ${entry.error?.message ?? ''}`).trim();
    text = label(entry, text);
    return text === undefined ? undefined : withTime(entry, text);
  };
}

export function renderLogFooter({ phase, events, attempts }: PhaseLog, colors: Colors): string {
  if (events.length === 0) return `Nothing is logged for that part of ${shown(phase)} in this clone.`;
  const last = attempts.at(-1);
  if (!last) return '';
  return [
    '',
    colors.bold('Each attempt keeps its prompt, raw output, build log and TRX files:'),
    ...attempts.map(({ step, attempt, folder }) => shown(`  step ${step}, attempt ${attempt}: ${folder}`)),
    '',
    colors.bold('Its checkpoints are named like its folder. For the last one:'),
    ...checkpointCommands(last).map(shown),
  ].join('\n');
}

function checkpointCommands({ before, after }: LoggedAttempt): string[] {
  return [
    `  see what it changed:  git diff ${before} ${after ?? ''}`.trimEnd(),
    `  restore its start:    git restore --source=${before} -- :/`,
    ...(after ? [`  restore its work:     git restore --source=${after} -- :/`] : []),
  ];
}
