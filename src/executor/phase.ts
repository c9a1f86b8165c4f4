import { readPhaseIndex } from '../plan/phase-index.ts';
import { requireNoBlockingReview } from '../state/review.ts';
import { isProvisional } from '../state/waiver-requests.ts';
import type { RunAgents } from './agents.ts';
import { pushPhase } from './git/push.ts';
import { stepsLeft } from './next-step.ts';
import { completePhase } from './proof/completion.ts';
import { reviewFinishedPhase } from './proof/reviews.ts';
import { runSteps } from './run-steps.ts';
import type { ExecuteOptions, RunContext } from './run.ts';
import type { StopCheck } from './stopping/boundary.ts';

/** Runs the steps, then closes, reviews and pushes the phase. Throws with the reason for any stop. */
export async function runPhase(
  context: RunContext,
  agents: RunAgents,
  options: ExecuteOptions,
  checkStop: StopCheck,
): Promise<void> {
  const { git, phase, branch, journal, config } = context;
  const { verifyOnly, push, noGuard } = options;
  await runSteps(context, agents, options, checkStop);
  if (verifyOnly && (await stepsLeft(git, phase, journal.history)).length > 0) return;
  if ((await git.branch()) === branch) {
    if (journal.history.awaitsClosing) await completePhase(context);
    if (config.review === 'phase' && (push || !verifyOnly)) await reviewFinishedPhase(context, noGuard);
  }
  if (push) {
    await requireNoBlockingReview(git, phase);
    // The push alone would put the step into a pull request that is open already.
    if (options.pr && (await readPhaseIndex(git.root, phase)).steps.some(isProvisional)) return;
    await pushPhase(context);
  }
}
