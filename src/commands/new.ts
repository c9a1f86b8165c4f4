import { Flags } from '@oclif/core';
import { HarnessCommand, jsonFlag, type Report } from '../cli/command.ts';
import { textArg } from '../cli/flags.ts';
import { findRoot } from '../plan/find-root.ts';
import { addSteps, type NewSteps } from '../setup/new-phase.ts';
import { readPlanState } from '../state/phase-state.ts';
import { HarnessError } from '../system/errors.ts';
import { Git } from '../system/git/git.ts';
import { plural } from '../system/text.ts';
import { FIRST_PHASE, renderAdoption } from '../views/init.ts';
import { type Colors, indent, printProgress, renderNext, shown } from '../views/output.ts';
import { alignColumns } from '../views/table.ts';

const HELP = 'Run `harness new --help` to see how it is used.';

export default class New extends HarnessCommand {
  static override summary = 'Create a phase, add steps to one, or start a solution.';
  static override usage = ['new PHASE STEP-NAME... [--json]', 'new --solution NAME [--web-api] [--json]'];
  static override examples = [
    'harness new add-parser parse-amounts parse-dates',
    'harness new add-parser report-errors',
    'harness new --solution Acme.Ledger --web-api',
  ];
  static override strict = false;
  static override args = {
    phase: textArg({ description: 'A folder under phases/.' }),
    'step-name': textArg({ description: 'A kebab-case name for each step.' }),
  };
  static override flags = {
    solution: Flags.string({
      description:
        'In a repository with no code: create a library and its tests, verify them and commit them.',
      helpValue: '<name>',
    }),
    'web-api': Flags.boolean({
      description: 'Create a web API in place of the library.',
      dependsOn: ['solution'],
    }),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(New);
    const words = argv.map(String);
    if (flags.solution === undefined) return this.report(flags, await newSteps(words));
    if (words.length > 0) throw new HarnessError('usage', '--solution takes no phase.', HELP);
    this.report(flags, await newSolution(flags.solution, flags['web-api']));
  }
}

async function newSteps([phase, ...names]: string[]): Promise<Report> {
  if (phase === undefined || names.length === 0)
    throw new HarnessError(
      'usage',
      `The argument <${phase === undefined ? 'phase' : 'step-name'}> is missing.`,
      HELP,
    );
  const root = findRoot(process.cwd());
  const added = await addSteps(root, phase, names);
  const { next } = await readPlanState(root, added.phase);
  return { json: { ...added, next }, text: (colors) => renderNewSteps(added, next, colors) };
}

async function newSolution(name: string, webApi: boolean): Promise<Report> {
  const { createSolution } = await import('../setup/new-solution.ts');
  const onProgress = (text: string): void => printProgress(shown(text));
  const created = await createSolution(await Git.open(process.cwd()), { name, webApi, onProgress });
  const error = { message: 'The new solution does not pass verification, so it is not committed.' };
  const json = { ...created, next: created.commit ? FIRST_PHASE : 'harness init' };
  return {
    ...(created.commit ? {} : { outcome: 'environment', error }),
    json,
    text: (colors) =>
      (created.commit ? `Created and committed ${shown(created.target)}.\n\n` : '') +
      renderAdoption(json, undefined, colors),
  };
}

function renderNewSteps({ phase, created, steps }: NewSteps, next: string, colors: Colors): string {
  const count = plural(steps.length, 'step');
  const rows = steps.map(({ file, name, kept }) => [
    file,
    kept ? `${name} (kept the file that was there)` : name,
  ]);
  const heading = created
    ? `Created the phase ${phase} with ${count}:`
    : `Added ${count} to the phase ${phase}:`;
  return [
    shown(`${heading}\n${indent(alignColumns(rows).join('\n'))}\n`),
    ...(steps.every(({ kept }) => kept) ? [] : ['Replace the TODO line in each step file with its goal.']),
    renderNext(next, colors),
  ].join('\n');
}
