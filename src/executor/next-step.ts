import type { PhaseHistory } from '../journal/history.ts';
import { findClaims } from '../plan/claims.ts';
import { phaseIndexPath } from '../plan/layout.ts';
import { readPhaseIndex, type Step } from '../plan/phase-index.ts';
import { inStepOrder, stepDependencies } from '../plan/step-graph.ts';
import { commandForStop } from '../state/next-action.ts';
import { executeCommand } from '../state/worktrees.ts';
import { HarnessError } from '../system/errors.ts';
import type { Git } from '../system/git/git.ts';

export interface NextStep {
  step: Step;
  /** Counts from 1. */
  position: number;
  total: number;
  /** Marked completed in the work tree, but not yet verified. */
  isClaim: boolean;
  /** Its work is verified and committed, and only the commit of its records is missing. */
  isCommitted: boolean;
  /** It has begun, and its work is in this work tree. */
  isInCheckout: boolean;
  dependsOn: readonly number[];
}

/** The steps that are not finished, each after those that it depends on. The first one decides. */
export async function stepsLeft(git: Git, phase: string, history: PhaseHistory): Promise<NextStep[]> {
  const { steps } = await readPhaseIndex(git.root, phase);
  const claims = await findClaims(git, phase, steps);
  const dependencies = stepDependencies(steps);
  const positions = new Map(steps.map((step, index) => [step, index + 1]));
  const left = inStepOrder(steps)
    .map((step) => {
      const progress = history.unfinished.get(step.step);
      return {
        step,
        position: positions.get(step) ?? 0,
        total: steps.length,
        isClaim: claims.includes(step),
        // Where git ignores the index, only the journal shows this.
        isCommitted: progress?.committed !== undefined,
        isInCheckout: progress ? !progress.elsewhere : step.started_at !== undefined,
        dependsOn: dependencies.get(step.step) ?? [],
      };
    })
    .filter(({ step, isClaim, isCommitted }) => step.status !== 'completed' || isClaim || isCommitted);
  return steps.some(({ depends_on }) => depends_on) ? begunFirst(left) : left;
}

/** Any other step would take the uncommitted files for its own. */
function begunFirst(left: NextStep[]): NextStep[] {
  const ready = left.filter(({ dependsOn }) => !left.some(({ step }) => dependsOn.includes(step.step)));
  const begun =
    ready.find(({ isCommitted }) => isCommitted) ??
    ready.find(({ isClaim, isInCheckout }) => isClaim || isInCheckout);
  return begun ? [begun, ...left.filter((other) => other !== begun)] : left;
}

/** Why a step that is `error` or `blocked` stops the run, and how to resume. */
export function stoppedStepError(git: Git, phase: string, step: Step): HarnessError {
  const subject = `Step ${step.step} (${step.name})`;
  const unknown = 'no cause is recorded.';
  const which = step.depends_on ? `--step ${step.step}` : '';
  const answer = `\`${commandForStop(phase, 'blocked', which)}\``;
  const remedy = step.requests?.length
    ? `To see the request and grant it, run \`${commandForStop(phase, 'waiver', '')}\`. To decline it, say why with ${answer}.`
    : `Fix the cause, then run \`${commandForStop(phase, 'failed', which)}\`, or set the step's status to "pending" in ${phaseIndexPath(phase)}.\n` +
      (step.status === 'blocked' ? `If it asks a question, run ${answer}.\n` : '') +
      `If you finish the step yourself, run \`${executeCommand(git, phase)} --verify-only\`.`;
  return step.status === 'blocked'
    ? new HarnessError('blocked', `${subject} is blocked: ${step.blocked_reason ?? unknown}`, remedy)
    : new HarnessError('failed', `${subject} ended in error: ${step.error_message ?? unknown}`, remedy);
}

export function isStopped({ status }: Step): boolean {
  return status === 'error' || status === 'blocked';
}
