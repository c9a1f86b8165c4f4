import { Flags, Parser } from '@oclif/core';
import { openPhaseWork } from '../cli/checked-out-phase.ts';
import { HarnessCommand, jsonFlag, type Report } from '../cli/command.ts';
import { executeFlags } from '../cli/execute-flags.ts';
import { agentFlags, agentOptions, onePhase } from '../cli/flags.ts';
import type { Commit, OwnVerdict, PhaseReviewRequest } from '../delivery/review/phase.ts';
import { reviewAndFix, type ReviewResult, type ReviewRound } from '../delivery/review/review-and-fix.ts';
import { refuseBusyRepository } from '../executor/git/busy-repository.ts';
import { commitChore, requireCommittable } from '../executor/git/commits.ts';
import { refuseInsideAgent } from '../guard/approvals/approve.ts';
import { addTokens } from '../journal/call.ts';
import { asArgument } from '../plan/command-line.ts';
import { readPhaseIndex } from '../plan/phase-index.ts';
import { readPhaseState } from '../state/phase-state.ts';
import { withWorkTreeLock } from '../state/work-tree-lock.ts';
import { HarnessError } from '../system/errors.ts';
import { Git } from '../system/git/git.ts';
import { printActivity, printProgress, printWarning } from '../views/output.ts';
import { renderReview, reviewEnding, reviewJson } from '../views/review.ts';

export default class Review extends HarnessCommand {
  static override summary = 'Have a fresh agent review a finished phase, and commit its review.';
  static override description =
    'The agent can only read. A critical or major finding, or a criterion that is not met, blocks the phase.';
  static override examples = [
    'harness review add-parser',
    'harness review add-parser --fix --rounds 3',
    'harness review add-parser --approve "I read the diff and tried it"',
  ];
  static override args = onePhase;
  static override flags = {
    fix: Flags.boolean({ description: 'If the review blocks, append a step that fixes what it found.' }),
    rounds: Flags.integer({
      description:
        'With --fix: also run the step and review again, until the review approves or this many fixes are made.',
      dependsOn: ['fix'],
      min: 1,
      max: 10,
    }),
    approve: Flags.string({
      description: 'Record your own approval, with no call.',
      helpValue: '<note>',
      exclusive: ['block'],
      // As `exclusive`, which would garble the usage line with a flag that it has shown already.
      relationships: [{ type: 'none', flags: ['fix'] }],
    }),
    block: Flags.string({
      description: 'Record your own blocking review, with no call.',
      helpValue: '<reason>',
      exclusive: ['rounds'],
    }),
    base: Flags.string({
      description:
        'Review what changed since the work left this branch or commit. By default, since the phase began.',
      helpValue: '<ref>',
    }),
    ...agentFlags,
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Review);
    const { git, config, phase } = await openPhaseWork(args.phase, 'usage');
    const branch = await git.branch();
    const commit: Commit = (belongs, message) =>
      commitChore({ git, config, phase, branch }, belongs, message);
    const { base, fix, rounds = 0 } = flags;
    const agent = { ...agentOptions(flags), onActivity: printActivity, onWarning: printWarning };
    const request = { git, config, phase, base, commit, own: ownVerdict(flags), ...agent };
    let result = await reviewOnce(request, { fix, reuse: fix ? ['blocked'] : [] });
    for (let round = 1; round <= rounds && result.fix; round++) {
      printProgress(`The review blocks. Fix ${round} of at most ${rounds}: step ${result.fix.step}.`);
      const stop = await runFix(request);
      if (stop)
        return this.report(flags, { ...stop, json: reviewJson(result, await nextCommand(git, phase)) });
      // With "review": "phase", the run has reviewed the fix already.
      const again = await reviewOnce(request, { fix: round < rounds, reuse: ['blocked', 'approved'] });
      result = { ...again, tokens: addTokens(result.tokens, again.tokens) };
    }
    // A review that gave no verdict left nothing behind, whatever an earlier one said.
    const next =
      result.outcome === 'no-verdict' ? `harness review ${asArgument(phase)}` : await nextCommand(git, phase);
    this.report(flags, {
      ...reviewEnding(result, next),
      json: reviewJson(result, next),
      text: (colors) => renderReview(result, next, colors),
    });
  }
}

function ownVerdict({ approve, block }: { approve?: string; block?: string }): OwnVerdict | undefined {
  const note = (approve ?? block)?.trim();
  if (note === undefined) return undefined;
  refuseInsideAgent();
  if (note === '')
    throw new HarnessError('usage', 'The review is blank.', 'Say what you checked, or what is wrong.');
  return { approves: approve !== undefined, note };
}

function reviewOnce(request: PhaseReviewRequest, round: ReviewRound): Promise<ReviewResult> {
  const { git, phase } = request;
  return withWorkTreeLock(git, { command: `harness review ${phase}`, phase }, async () => {
    await refuseBusyRepository(git);
    await requireCommittable(request);
    return reviewAndFix(request, round);
  });
}

/** Does what `harness execute` does. Gives its report if the loop cannot go on. */
async function runFix({ git, phase, noGuard }: PhaseReviewRequest): Promise<Report | undefined> {
  const { flags } = await Parser.parse(noGuard ? ['--no-guard'] : [], { flags: executeFlags });
  const report = await (await import('../cli/real-run.ts')).reportRun(git, [phase], flags);
  const { steps } = await readPhaseIndex(git.root, phase);
  // A run whose steps are all completed can only have failed in its own review.
  const isFixed = steps.every(({ status }) => status === 'completed');
  return isFixed && (report.outcome === 'done' || report.outcome === 'failed') ? undefined : report;
}

async function nextCommand(git: Git, phase: string): Promise<string> {
  return (await readPhaseState(git, phase)).next ?? `harness review ${asArgument(phase)}`;
}
