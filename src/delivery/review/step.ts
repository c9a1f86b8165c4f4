import type { Tokens } from '../../journal/call.ts';
import type { Evidence, ReviewOutcome } from '../../journal/evidence.ts';
import type { Verification } from '../../journal/verification.ts';
import { AGENTS_FILE } from '../../plan/layout.ts';
import type { Step } from '../../plan/phase-index.ts';
import { criterionOfStep, readPhasePlan } from '../../plan/phase-plan.ts';
import { bulletList } from '../../plan/prose.ts';
import { readTextFile } from '../../plan/text-file.ts';
import { blockers, reviewOutcome } from '../../state/verdict.ts';
import type { Git } from '../../system/git/git.ts';
import { oneLine } from '../../system/text.ts';
import { askReviewer, type ReviewerCall } from './ask-reviewer.ts';
import { readWorkDiff } from './diff.ts';

interface StepReviewRequest extends ReviewerCall {
  git: Git;
  phase: string;
  step: Step;
  base: string;
  /** The verified work, which need not be committed. */
  tree: string;
  verification: Verification;
}

interface StepReview {
  outcome: ReviewOutcome;
  /** Why it did not approve, for the next prompt. */
  failure?: string;
  tokens: Tokens;
  record: Evidence['review'];
}

const MOST_FINDINGS_KEPT = 20;
const LONGEST_REASON_KEPT = 500;

/** Reviews one step against its own file, with the spec as background. It stores nothing. */
export async function reviewStep(request: StepReviewRequest): Promise<StepReview> {
  const { git, phase, step, base, tree, verification, consultant } = request;
  const whole = await readPhasePlan(git.root, phase);
  const steps = whole.steps.filter((other) => other.step === step.step);
  const answer = await askReviewer(
    {
      title: `step ${step.step} of the phase ${phase}, and no later step's work`,
      agentsFile: await readTextFile(git.root, AGENTS_FILE),
      plan: { ...whole, steps, criteria: steps.map(criterionOfStep) },
      proofs: new Map([[step.step, verification]]),
      diff: await readWorkDiff(git, base, tree),
    },
    request,
  );
  const outcome = answer.ok ? reviewOutcome(answer.reply) : 'no-verdict';
  const findings = (answer.ok ? answer.reply.findings : [])
    .slice(0, MOST_FINDINGS_KEPT)
    .map((finding) => ({ ...finding, reason: oneLine(finding.reason, LONGEST_REASON_KEPT) }));
  const failure = answer.ok
    ? `The review blocked this work:\n${bulletList(blockers(answer.reply))}`
    : `The review gave no verdict. ${answer.problem}`;
  return {
    outcome,
    ...(outcome !== 'approved' && { failure }),
    tokens: answer.tokens,
    record: { outcome, agent: consultant.identity, findings },
  };
}
