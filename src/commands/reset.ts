import { Flags } from '@oclif/core';
import { checkedOutPhase } from '../cli/checked-out-phase.ts';
import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { onePhase } from '../cli/flags.ts';
import { type ResetResult, resetStep } from '../executor/resume/reset.ts';
import { Git } from '../system/git/git.ts';
import { listSome } from '../system/text.ts';
import { type Colors, renderNext, shown } from '../views/output.ts';
import { printWarnings } from '../views/steering.ts';

export default class Reset extends HarnessCommand {
  static override summary = 'Make a step pending again, so that the next run resumes it.';
  static override examples = [
    'harness reset add-parser',
    'harness reset add-parser --step 2',
    'harness reset add-parser --discard',
  ];
  static override args = onePhase;
  static override flags = {
    step: Flags.integer({
      description: 'The step to reset. By default, the first unfinished one.',
      helpValue: '<n>',
      min: 0,
    }),
    discard: Flags.boolean({
      description: "Also put the tree back to the step's base, after saving what that removes.",
    }),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Reset);
    const git = await Git.open(process.cwd());
    const result = await resetStep(git, await checkedOutPhase(git, args.phase), flags, printWarnings);
    this.report(flags, { json: result, text: (colors) => renderReset(result, colors) });
  }
}

function renderReset({ step, name, discarded, next }: ResetResult, colors: Colors): string {
  const saved = discarded
    ? [
        `Discarded the changes to ${listSome(discarded.files)}.`,
        `They are saved as ${discarded.savedAs}. To bring them back:`,
        `  git restore --source=${discarded.savedAs} -- :/`,
      ]
    : [];
  return [...[`Step ${step} (${name}) is pending.`, ...saved].map(shown), renderNext(next, colors)].join(
    '\n',
  );
}
