import { Flags } from '@oclif/core';
import { checkedOutPhase } from '../cli/checked-out-phase.ts';
import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { onePhase, textArg } from '../cli/flags.ts';
import { answerStep } from '../executor/resume/answer.ts';
import { refuseInsideAgent } from '../guard/approvals/approve.ts';
import { Git } from '../system/git/git.ts';
import { printWarnings, renderAnswer } from '../views/steering.ts';

export default class AnswerCommand extends HarnessCommand {
  static override summary = "Answer a blocked step's question, or decline its request, and make it pending.";
  static override description =
    'The question and the answer are committed with the plan. Later attempts and the reviewer get them as your decision.';
  static override examples = [
    'harness answer add-parser "Round half to even"',
    'harness answer add-parser --step 2 "Keep those tests, and fix the export"',
  ];
  static override args = {
    ...onePhase,
    text: textArg({ description: 'The answer, in quotes. At most 4,000 characters.', required: true }),
  };
  static override flags = {
    step: Flags.integer({ description: 'The step to answer, if several wait.', helpValue: '<n>', min: 0 }),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(AnswerCommand);
    refuseInsideAgent();
    const git = await Git.open(process.cwd());
    const phase = await checkedOutPhase(git, args.phase);
    const result = await answerStep(git, phase, { step: flags.step, text: args.text }, printWarnings);
    this.report(flags, { json: result, text: (colors) => renderAnswer(result, colors) });
  }
}
