import { branchExists } from '../../state/locate-phase.ts';
import { HarnessError } from '../../system/errors.ts';
import { excludeRawOutput } from '../call/raw-output.ts';
import { mustSwitchBranch, startPhaseBranch, switchToPhaseBranch } from '../git/branch.ts';
import { refuseBusyRepository } from '../git/busy-repository.ts';
import type { ExecuteOptions, PhaseContext } from '../run.ts';
import { recoverWorkers } from '../workers/work-trees.ts';
import { type CheckedRun, checkRun } from './preflight.ts';
import { recoverOpenCalls } from './recovery.ts';

/** Recovers from a crash, checks all that can be checked, and only then makes the branch and the plan commit. */
export async function prepareRun(context: PhaseContext, options: ExecuteOptions): Promise<CheckedRun> {
  const { git, phase, journal } = context;
  await refuseBusyRepository(git);
  await recoverOpenCalls(context);
  await recoverWorkers(context);
  const checked = await ((await mustSwitchBranch(context, journal.history))
    ? checkOnPhaseBranch(context, options)
    : checkRun(context, options));
  if (!checked.planFiles) return checked;

  await excludeRawOutput(git, phase);
  await startPhaseBranch({ ...context, config: checked.config }, checked.planFiles);
  return checked;
}

async function checkOnPhaseBranch(context: PhaseContext, options: ExecuteOptions): Promise<CheckedRun> {
  const { git, branch, journal } = context;
  const switchBack = await switchToPhaseBranch(context);
  try {
    const { buildsOn } = options;
    if (buildsOn && (await branchExists(git, buildsOn)) && !(await git.isAncestor(buildsOn, 'HEAD'))) {
      const message = `${branch} was begun earlier, and does not hold all of ${buildsOn}.`;
      journal.record({ type: 'warning', message });
    }
    await recoverOpenCalls(context);
    await recoverWorkers(context);
    return await checkRun(context, options);
  } catch (error) {
    // For a step that stopped, the person is now where they need to be.
    const refused = error instanceof HarnessError && (error.kind === 'usage' || error.kind === 'environment');
    if (refused) await switchBack().catch(() => undefined);
    throw error;
  }
}
