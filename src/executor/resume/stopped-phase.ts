import { loadConfig } from '../../config/load.ts';
import type { Listener } from '../../journal/events.ts';
import { Journal } from '../../journal/journal.ts';
import { findPhase } from '../../plan/find-phase.ts';
import { branchOf } from '../../plan/names.ts';
import { readPhaseIndex, type Step, stepsAt } from '../../plan/phase-index.ts';
import { withWorkTreeLock } from '../../state/work-tree-lock.ts';
import { checkoutOf } from '../../state/worktrees.ts';
import type { Git } from '../../system/git/git.ts';
import { refOf } from '../../system/git/refs.ts';
import { refuseBusyRepository } from '../git/busy-repository.ts';
import { openWorktree } from '../many/phase-worktree.ts';
import { removeWorktreeIfSaved } from '../many/remove-worktree.ts';
import { isStopped } from '../next-step.ts';
import type { PhaseContext } from '../run.ts';
import { recoverOpenCalls } from '../start/recovery.ts';
import { commitIndexes } from '../step/state.ts';
import { recoverWorkers } from '../workers/work-trees.ts';

export interface StoppedPhase extends PhaseContext {
  /** The work tree is made for this one command, since the phase's branch is checked out nowhere. */
  readonly isTemporary: boolean;
}

/** Lets a command change a phase that no run holds: where its work is, with the lock, and after any recovery. */
export async function withStoppedPhase<T>(
  here: Git,
  typed: string,
  { command, listener }: { command: string; listener: Listener },
  change: (context: StoppedPhase) => Promise<T>,
): Promise<T> {
  const phase = await findPhase(here.root, typed);
  const { checkout, branch, isOnBranchOnly } = await locateSteps(here, phase);
  const git = isOnBranchOnly
    ? await openWorktree(here, (await loadConfig(here.root)).config, phase, [], branch)
    : checkout;
  try {
    return await withWorkTreeLock(git, { command: `harness ${command} ${phase}`, phase }, async () => {
      const journal = await Journal.begin(git.stateDir, phase, listener);
      const context = { git, phase, branch, journal, isTemporary: isOnBranchOnly };
      try {
        await refuseBusyRepository(git);
        await recoverOpenCalls(context);
        await recoverWorkers(context);
        const result = await change(context);
        if (isOnBranchOnly) await commitPlanChange(context, 'resume a stopped step');
        return result;
      } finally {
        journal.close();
      }
    });
  } finally {
    if (isOnBranchOnly) await removeWorktreeIfSaved(here, git);
  }
}

export async function commitPlanChange(context: PhaseContext, summary: string): Promise<void> {
  await commitIndexes({ ...context, config: (await loadConfig(context.git.root)).config }, summary);
}

/** The phase's steps as its last run left them. `--keep-going` commits a stop, and may then leave the branch. */
export async function locateSteps(
  here: Git,
  phase: string,
): Promise<{ checkout: Git; branch: string; isOnBranchOnly: boolean; steps: Step[] }> {
  const [checkout, branch] = await Promise.all([checkoutOf(here, phase), branchOf(here, phase)]);
  const committed = (await checkout.branch()) === branch ? [] : await stepsAt(here, refOf(branch), phase);
  const isOnBranchOnly = committed.some((step) => isStopped(step) || step.requests?.length);
  const steps = isOnBranchOnly ? committed : (await readPhaseIndex(checkout.root, phase)).steps;
  return { checkout, branch, isOnBranchOnly, steps };
}
