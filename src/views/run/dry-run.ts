import type { DryRun } from '../../executor/dry-run.ts';
import { partName } from '../../prompt/budget.ts';
import { type Colors, shown } from '../output.ts';

export function renderDryRun(
  { phase, branch, step, name = '', commit = '', parts, characters, budget }: DryRun,
  colors: Colors,
): string {
  if (step === undefined) return `The phase ${shown(phase)} has no pending step.`;
  const row = (count: number, label: string): string => `${String(count).padStart(9)}  ${label}`;
  return [
    `${colors.bold(`The prompt of step ${step} (${shown(name)})`)}, in characters:`,
    ...parts.map((part) => row(part.characters, shown(partName(part)))),
    colors.bold(row(characters, 'in all')) + colors.dim(`, headings included. The budget is ${budget}.`),
    `${colors.bold('Branch')}  ${shown(branch)}`,
    `${colors.bold('Commit')}  ${shown(commit)}`,
    'This was a dry run: nothing was changed or started. Add --show-prompt to read the prompt.',
  ].join('\n');
}
