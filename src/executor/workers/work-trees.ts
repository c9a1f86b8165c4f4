import { cp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { rawOutputPath } from '../../plan/layout.ts';
import { locateWorktree, oneAtATime } from '../../state/worktrees.ts';
import { minutesToMs } from '../../system/clock.ts';
import { HarnessError } from '../../system/errors.ts';
import { exists, listIfExists, remove, unlessMissing } from '../../system/files.ts';
import { Git } from '../../system/git/git.ts';
import { moveBranch, refOf } from '../../system/git/refs.ts';
import { readStatus } from '../../system/git/trees.ts';
import { listRefs } from '../git/checkpoints.ts';
import { requireOnBranch } from '../git/commits.ts';
import { setWorkAside } from '../kept-work.ts';
import { finishAdding } from '../many/phase-worktree.ts';
import { removeWorktreeIfSaved, trashOf } from '../many/remove-worktree.ts';
import type { PhaseContext, RunContext } from '../run.ts';
import { recoverOpenCalls } from '../start/recovery.ts';

const RECOVERY = { timeoutMs: minutesToMs(30) };

// It begins as the phase's branch does, so that a hook which reads the branch's name accepts it.
const workerBranch = (branch: string, step: number | '*'): string => `${branch}--harness-step${step}`;
const workerFolder = (phase: string, step: number): string => `${phase}.step${step}`;

/** A work tree for one step, on a branch of its own at the tip of the phase's branch. */
export async function openWorker(context: RunContext, step: number): Promise<RunContext> {
  const { git, phase, config } = context;
  const branch = workerBranch(context.branch, step);
  const { path, worktrees } = await locateWorktree(git, workerFolder(phase, step));
  const slow = { timeoutMs: minutesToMs(config.gitTimeoutMinutes) };
  if ((await listIfExists(path)).length === 0) {
    const add = ['worktree', 'add', '--quiet', '--force', '--no-track'];
    await oneAtATime(() => git.run([...add, '-B', branch, path, refOf(context.branch)], slow));
  } else if (!worktrees.some((worktree) => worktree.path === path && worktree.branch === branch)) {
    const message = `${path} is in the way of the work tree for step ${step}.`;
    throw new HarnessError('usage', message, 'Move it elsewhere.');
  }
  const worker = { ...context, git: await Git.open(path), branch, isWorker: true } as const;
  if (await exists(join(path, '.gitmodules')))
    await worker.git.run(['submodule', 'update', '--init', '--recursive'], slow);
  return worker;
}

/** Sets the step's work aside, and brings its work tree to the tip of the phase's branch. */
export async function resetWorker(worker: PhaseContext, phaseBranch: string, step: number): Promise<void> {
  await setWorkAside(worker, step, phaseBranch);
  await worker.git.run(['reset', '--quiet', '--hard', refOf(phaseBranch), '--']);
}

/** Whatever the step has not landed is kept in its ref. */
export async function closeWorker(context: PhaseContext, worker: PhaseContext, step: number): Promise<void> {
  const { git, phase, journal } = context;
  await recoverOpenCalls(worker);
  await resetWorker(worker, context.branch, step);
  const output = rawOutputPath(phase, step);
  await unlessMissing(cp(join(worker.git.root, output), join(git.root, output)));
  if (await oneAtATime(() => removeWorktreeIfSaved(git, worker.git))) return deleteBranch(git, worker.branch);
  const message = `The work tree ${worker.git.root} stays: it is in use, or holds files that git does not.`;
  journal.record({ type: 'warning', message });
}

/** Closes the workers of a run that was killed. Only the checkout of the phase's branch can have had any. */
export async function recoverWorkers(context: PhaseContext): Promise<void> {
  const { git, phase, branch, journal } = context;
  const refs = await listRefs(git, refOf(workerBranch(branch, '*')));
  if (refs.length === 0 || (await git.branch()) !== branch) return;
  for (const step of refs.map((ref) => Number(/\d+$/.exec(ref)))) {
    const commit = journal.history.unfinished.get(step)?.committed?.evidence.commit;
    if (commit && (await git.isAncestor('HEAD', commit))) await fastForward(context, commit);
    const own = workerBranch(branch, step);
    const { path } = await locateWorktree(git, workerFolder(phase, step));
    await finishAdding(path, RECOVERY);
    await remove(trashOf(path));
    if (await exists(join(path, '.git'))) {
      await closeWorker(
        context,
        { ...context, git: await Git.open(path), branch: own, isWorker: true },
        step,
      );
    } else {
      await git.attempt(['worktree', 'remove', '--force', '--force', path]);
      await deleteBranch(git, own);
      if ((await listIfExists(dirname(path))).length === 0) await remove(dirname(path));
    }
  }
}

/** Moves the phase's branch, and its checkout, to a worker's commit. git refuses to overwrite a person's edit. */
export async function fastForward({ git, branch }: PhaseContext, commit: string): Promise<void> {
  const head = requireOnBranch(await readStatus(git, ['phases']), branch);
  if (!(await git.isAncestor(head, commit))) {
    const message = `${branch} got a commit while a step was being verified, so the step cannot land on it.`;
    throw new HarnessError('environment', message, 'Run the command again. The work is kept.');
  }
  await git.attempt(['update-index', '-q', '--refresh']);
  await git.run(['read-tree', '-m', '-u', head, commit]);
  await moveBranch(git, branch, { from: head, to: commit });
}

async function deleteBranch(git: Git, branch: string): Promise<void> {
  await moveBranch(git, branch, { from: await git.resolve(refOf(branch)), to: undefined });
}
