import { Flags } from '@oclif/core';
import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { agentFlags, agentOptions, textArg } from '../cli/flags.ts';
import { loadConfig } from '../config/load.ts';
import { draftPhase } from '../delivery/draft/plan.ts';
import { phaseNameOf } from '../plan/phase-name.ts';
import { readPlanState } from '../state/phase-state.ts';
import { withWorkTreeLock } from '../state/work-tree-lock.ts';
import { Git } from '../system/git/git.ts';
import { draftedJson, renderDrafted } from '../views/draft.ts';
import { ask, canAsk, printActivity, printWarning, shownLine } from '../views/output.ts';

export default class Plan extends HarnessCommand {
  static override summary = 'Have an agent explore the repository and draft a phase for a goal.';
  static override description =
    'The agent can only read. A draft runs once `harness approve` has accepted it.';
  static override examples = [
    'harness plan "Parse amounts with a currency"',
    'harness plan --ticket 123',
    'harness plan --from docs/ticket.md --phase add-parser',
    'harness plan --phase add-parser --revise "Leave the CLI out"',
  ];
  static override args = { goal: textArg({ description: 'What should change, in quotes.' }) };
  static override flags = {
    phase: Flags.string({
      description: "The phase's name. By default, the planner chooses.",
      helpValue: '<phase>',
    }),
    from: Flags.string({ description: 'A text file that describes the change.', helpValue: '<file>' }),
    ticket: Flags.string({
      description:
        'A GitHub issue or Azure Boards work item to plan from. A key such as ABC-123 is only recorded.',
      helpValue: '<number or url>',
      exclusive: ['revise'],
    }),
    revise: Flags.string({ description: 'Amend a draft that has not started.', helpValue: '<feedback>' }),
    ...agentFlags,
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Plan);
    const { phase, from, ticket, revise } = flags;
    const git = await Git.open(process.cwd());
    const { config } = await loadConfig(git.root);
    const input = { goal: args.goal, phase, from, ticket, revise };
    const request = {
      git,
      config,
      ...input,
      ...agentOptions(flags),
      onActivity: printActivity,
      onWarning: printWarning,
      ask: canAsk(flags) ? askPlannerQuestion : undefined,
    };
    const holder = { command: 'harness plan', phase: phase && phaseNameOf(phase) };
    const drafted = await withWorkTreeLock(git, holder, () => draftPhase(request));
    const { next } = await readPlanState(git.root, drafted.plan.phase, git);
    this.report(flags, {
      json: { ...draftedJson(drafted), next },
      text: (colors) => renderDrafted(drafted, next, colors),
    });
  }
}

/** Puts one of the planner's questions to the person. A blank answer accepts what the planner assumed. */
function askPlannerQuestion(question: string): Promise<string> {
  const [message, placeholder] = [shownLine(question), 'Enter keeps the assumption'];
  return ask<string>(({ text }, output) => text({ output, message, placeholder, defaultValue: '' }));
}
