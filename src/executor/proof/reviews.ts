import { join } from 'node:path';
import type { Consultant } from '../../delivery/consult.ts';
import { reviewPhase } from '../../delivery/review/phase.ts';
import { reviewStep } from '../../delivery/review/step.ts';
import type { Evidence } from '../../journal/evidence.ts';
import type { Verification } from '../../journal/verification.ts';
import { asArgument } from '../../plan/command-line.ts';
import { readReview, requireNoBlockingReview } from '../../state/review.ts';
import { HarnessError } from '../../system/errors.ts';
import type { Verdict } from '../decision.ts';
import { commitChore, requireCommittable } from '../git/commits.ts';
import type { RunContext } from '../run.ts';
import type { ActiveStep } from '../step/active-step.ts';

type ReviewVerdict =
  | { kind: 'approved'; record: Evidence['review'] }
  | Extract<Verdict, { kind: 'failed' | 'halted' }>;

/** With `"review": "step"`: a reviewer can keep verified work from being committed. */
export async function reviewWork(
  { git, config, phase, step, base, log }: ActiveStep,
  consultant: Consultant,
  { tree, verification, logDir }: { tree: string; verification: Verification; logDir: string },
): Promise<ReviewVerdict> {
  log.record({ type: 'consulting', role: 'reviewer' });
  const folder = join(logDir, `review-step${step.step}`);
  const request = { git, config, phase, step, base, tree, verification, consultant, folder };
  const {
    outcome,
    failure = '',
    tokens,
    record,
  } = await reviewStep({ ...request, onActivity: log.activity });
  log.record({ type: 'reviewed', outcome, tokens, record });
  if (outcome === 'approved') return { kind: 'approved', record };
  if (outcome === 'blocked') return { kind: 'failed', cause: failure };
  // The implementer could not fix this, so it costs no attempt.
  return {
    kind: 'halted',
    cause: failure,
    remedy: 'Try again later, or choose another reviewer under "roles".',
  };
}

/** With `"review": "phase"`: reviews a finished phase, unless a review of this very code is there. */
export async function reviewFinishedPhase(context: RunContext, noGuard?: boolean): Promise<void> {
  const { git, config, phase, journal } = context;
  const stored = await readReview(git, phase);
  if (!stored || stored.stale) {
    await requireCommittable(context);
    journal.record({ type: 'consulting', role: 'reviewer' });
    const review = await reviewPhase({
      git,
      config,
      phase,
      noGuard,
      onActivity: (text) => journal.record({ type: 'activity', text }),
      commit: (belongs, message) => commitChore(context, belongs, message),
    });
    journal.record({ type: 'reviewed', outcome: review.outcome, tokens: review.tokens });
    if (review.outcome === 'no-verdict') {
      const remedy = `Run \`harness review ${asArgument(phase)}\`.`;
      throw new HarnessError('failed', `The review gave no verdict. ${review.problem}`, remedy);
    }
  }
  await requireNoBlockingReview(git, phase);
}
