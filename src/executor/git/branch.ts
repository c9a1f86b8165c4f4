import { PhaseHistory } from '../../journal/history.ts';
import { asArgument } from '../../plan/command-line.ts';
import { phaseFolder } from '../../plan/layout.ts';
import { recordBranch } from '../../plan/names.ts';
import { isCompleted, readableIndex, stepsAt } from '../../plan/phase-index.ts';
import { changedPaths, uncommittedWork } from '../../plan/work-tree.ts';
import { branchExists } from '../../state/locate-phase.ts';
import { otherCheckoutOf } from '../../state/worktrees.ts';
import { HarnessError } from '../../system/errors.ts';
import type { Git } from '../../system/git/git.ts';
import { moveBranch, refOf } from '../../system/git/refs.ts';
import { readStatus } from '../../system/git/trees.ts';
import { listSome } from '../../system/text.ts';
import { stepsLeft } from '../next-step.ts';
import type { PhaseContext, RunContext } from '../run.ts';
import { commitChore, type PhaseBranch } from './commits.ts';

/** Checks out the phase's existing branch, and returns the way back. */
export async function switchToPhaseBranch(context: PhaseContext): Promise<() => Promise<unknown>> {
  const { git, phase, branch, journal } = context;
  await refuseOtherCheckout(context);
  const status = await readStatus(git);
  const uncommitted = uncommittedWork(git.root, status);
  if (uncommitted.length > 0) {
    throw new HarnessError(
      'usage',
      `The branch ${branch} exists, and Harness will not switch to it with uncommitted changes: ${listSome(uncommitted)}`,
      `Commit or stash them, or run \`git switch ${asArgument(branch)}\` yourself.`,
    );
  }
  const changed = await changedPaths(git, status.head, refOf(branch));
  await git.run(['switch', '--quiet', branch]);
  journal.record({ type: 'note', message: `Switched to the existing branch ${branch}.` });
  if (changed.some((path) => path.startsWith(`${phaseFolder(phase)}/`))) {
    const message = `The plan on ${branch} differs from the one on ${status.branch ?? 'the commit you were on'}. The one on ${branch} is used.`;
    journal.record({ type: 'warning', message });
  }
  return () =>
    git.run(['switch', '--quiet', ...(status.branch ? [status.branch] : ['--detach', status.head ?? ''])]);
}

/** True if the phase must carry on from its existing branch. */
export async function mustSwitchBranch(place: PhaseBranch, history: PhaseHistory): Promise<boolean> {
  if ((await place.git.branch()) === place.branch || !(await hasBegun(place))) return false;
  // A phase that is finished here stays a no-op, even if its old branch is still around.
  const left = await stepsLeft(place.git, place.phase, history).catch(() => undefined);
  return left === undefined || left.length > 0;
}

/** Whether the phase has a branch to carry on from. */
export async function hasBegun({ git, phase, branch }: PhaseBranch): Promise<boolean> {
  return (await branchExists(git, branch)) && !(await isOutdated(git, phase, refOf(branch)));
}

/** True if the phase was finished on `ref` and merged here, also by a squash, and has got more steps since. */
export async function isOutdated(git: Git, phase: string, ref: string): Promise<boolean> {
  const there = await stepsAt(git, ref, phase);
  const here = readableIndex(git.root, phase)?.steps ?? [];
  if (there.length === 0 || !there.every(isCompleted) || here.every(isCompleted)) return false;
  const commits = new Set(here.map(({ commit }) => commit));
  return there.every(({ commit }) => commit && commits.has(commit)) || git.isAncestor(ref, 'HEAD');
}

/** Checks out the phase's branch, made at HEAD if need be, and commits the plan's uncommitted files there. */
export async function startPhaseBranch(context: RunContext, planFiles: readonly string[]): Promise<void> {
  const { git, phase, branch } = context;
  const [head, current] = await Promise.all([git.head(), git.branch()]);
  const plan = new Set(planFiles);
  const commitPlan = (on: string | undefined): Promise<void> =>
    commitChore({ ...context, branch: on }, (path) => plan.has(path), { summary: 'add plan' }, ['.']);
  // A repository's first commit makes its main branch, which the phase's is merged into later.
  if (!head) await commitPlan(current);
  if (current !== branch) await branchFromHead(context);
  await recordBranch(git, phase, branch);
  if (head && plan.size > 0) await commitPlan(branch);
}

async function branchFromHead(context: PhaseContext): Promise<void> {
  const { git, phase, branch, journal } = context;
  const old = await git.resolve(refOf(branch));
  if (old && (await isOutdated(git, phase, old))) {
    await refuseOtherCheckout(context);
    const savedAs = `refs/harness/${phase}/merged/${old.slice(0, 12)}`;
    await git.run(['update-ref', savedAs, old]);
    await moveBranch(git, branch, { from: old, to: await git.head() });
    const message = `${branch} was merged before, so it starts again from here. Its old commits are kept as ${savedAs}`;
    journal.record({ type: 'note', message });
    await git.run(['switch', '--quiet', branch]);
  } else {
    await git.run(['switch', '--quiet', '--create', branch]);
  }
}

async function refuseOtherCheckout({ git, branch }: PhaseBranch): Promise<void> {
  const elsewhere = await otherCheckoutOf(git, branch);
  if (!elsewhere) return;
  const remedy = 'Run the command there, or add --worktree if Harness made that worktree.';
  throw new HarnessError('usage', `The branch ${branch} is checked out in ${elsewhere}.`, remedy);
}
