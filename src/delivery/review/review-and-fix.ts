import type { Config } from '../../config/schema.ts';
import { NO_TOKENS } from '../../journal/call.ts';
import { readPhaseIndex } from '../../plan/phase-index.ts';
import { readPhasePlan } from '../../plan/phase-plan.ts';
import { reviewPath } from '../../plan/plan-files.ts';
import { bulletList, prose } from '../../plan/prose.ts';
import { readReview, type StoredReview } from '../../state/review.ts';
import { blockers, isBlocking } from '../../state/verdict.ts';
import { renderTemplate } from '../../system/package-files.ts';
import { type AddedStep, appendSteps, numberSteps } from '../append-steps.ts';
import { type PhaseReview, type PhaseReviewRequest, reviewPhase } from './phase.ts';

export type ReviewResult = PhaseReview & { phase: string; fix?: AddedStep };

export interface ReviewRound {
  /** Append a step for what blocks. */
  fix: boolean;
  /** A current review with one of these outcomes is used as it is, with no call. */
  reuse: readonly StoredReview['outcome'][];
}

/** One round of `harness review`. */
export async function reviewAndFix(
  request: PhaseReviewRequest,
  { fix, reuse }: ReviewRound,
): Promise<ReviewResult> {
  const { git, config, phase } = request;
  const result = (await currentReview(request, reuse)) ?? (await reviewPhase(request));
  if (!fix || result.outcome !== 'blocked') return { phase, ...result };
  return { phase, ...result, fix: await appendFixStep(git.root, config, result.review) };
}

async function currentReview(
  { git, phase, base, own }: PhaseReviewRequest,
  reuse: ReviewRound['reuse'],
): Promise<PhaseReview | undefined> {
  if (reuse.length === 0 || own || base !== undefined) return undefined;
  const [status, { steps }] = await Promise.all([readReview(git, phase), readPhaseIndex(git.root, phase)]);
  if (!status || status.stale || steps.some((step) => step.status !== 'completed')) return undefined;
  const { review } = status;
  return reuse.includes(review.outcome) ? { outcome: review.outcome, review, tokens: NO_TOKENS } : undefined;
}

/** Appends a pending step made from what blocks a review. */
async function appendFixStep(
  root: string,
  config: Config,
  review: StoredReview,
): Promise<AddedStep | undefined> {
  const plan = await readPhasePlan(root, review.phase);
  const criteria = review.criteria.map((verdict) => {
    const text = plan.criteria.find(({ id }) => id === verdict.id)?.text;
    return text ? { ...verdict, id: `${verdict.id} ("${text}")` } : verdict;
  });
  const points = bulletList(blockers({ ...review, criteria }).map(prose));
  const goal = renderTemplate('roles/reviewer-fix.md', { blockers: points });
  const files = [
    ...review.findings.filter(isBlocking).flatMap(({ file }) => file || []),
    reviewPath(plan.phase),
  ];
  const steps = numberSteps(root, plan, [{ name: 'fix-review', goal, files }]);
  await appendSteps(root, config, plan, steps);
  return steps.map(({ step, name, file }) => ({ step, name, file }))[0];
}
