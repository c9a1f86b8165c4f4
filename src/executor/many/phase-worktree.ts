import { join } from 'node:path';
import type { Config } from '../../config/schema.ts';
import { commitMessage, readCommitMessage } from '../../plan/commit-message.ts';
import { branchOf } from '../../plan/names.ts';
import { locateWorktree } from '../../state/worktrees.ts';
import { minutesToMs } from '../../system/clock.ts';
import { HarnessError } from '../../system/errors.ts';
import { exists, listIfExists, readIfExists, remove } from '../../system/files.ts';
import { Git, splitNul } from '../../system/git/git.ts';
import { refOf } from '../../system/git/refs.ts';
import { succeeded } from '../../system/process/run.ts';
import { listSome } from '../../system/text.ts';
import { hasBegun } from '../git/branch.ts';
import { chooseBranch } from '../git/choose-branch.ts';
import { requireHead } from '../git/commits.ts';
import { hookError, runWithHooks } from '../git/hooks.ts';
import { trashOf } from './remove-worktree.ts';

/** The phase's own worktree: the one that an earlier run left, or a new one on its branch, which may be `known`. */
export async function openWorktree(
  git: Git,
  config: Config,
  phase: string,
  dependsOn: readonly string[],
  known?: string,
): Promise<Git> {
  const branch = known ?? (await chooseBranch(git, phase));
  const { path, worktrees } = await locateWorktree(git, phase);
  const holder = worktrees.find((worktree) => worktree.branch === branch && worktree.path !== path);
  if (holder) {
    const remedy = 'Run the phase there without --worktree, or switch that checkout to another branch.';
    throw new HarnessError('usage', `The branch ${branch} is checked out in ${holder.path}.`, remedy);
  }
  const slow = { timeoutMs: minutesToMs(config.gitTimeoutMinutes) };
  const begun = await hasBegun({ git, phase, branch });
  const earlier = worktrees.find((worktree) => worktree.path === path);
  await remove(trashOf(path));
  if (earlier) await finishAdding(path, slow);
  const isNew = (await listIfExists(path)).length === 0;
  if (isNew) {
    // --force only overrides git's memory of a folder that is gone, and its lock on it.
    const add = ['worktree', 'add', '--quiet', '--force', '--force'];
    await git.run([...add, ...(begun ? [path, branch] : ['--detach', path])], slow);
  } else if (!earlier) {
    throw new HarnessError(
      'usage',
      `${path} is in the way of the worktree for ${phase}.`,
      'Move it elsewhere.',
    );
  }
  const own = await Git.open(path);
  if (!begun) {
    // The worktree outlived the merge of its branch, and steps were added since.
    if (!isNew && earlier?.branch === (await branchOf(git, phase)))
      await own.run(['switch', '--quiet', '--detach', await requireHead(git)], slow);
    // The branch is made by the run itself, so a crash in between only repeats the merges.
    for (const dependency of dependsOn) await mergeDependency(own, config, phase, dependency);
  }
  if (await exists(join(path, '.gitmodules'))) {
    // An update would take a submodule off the commits that an unfinished step has made in it.
    const isUntouched = !begun || /^-/m.test(await own.run(['submodule', 'status', '--recursive']));
    if (isUntouched) await own.run(['submodule', 'update', '--init', '--recursive'], slow);
  }
  return own;
}

/** A kill during `git worktree add` leaves git's own lock, and only some of the files. */
export async function finishAdding(path: string, slow: { timeoutMs: number }): Promise<void> {
  const own = await Git.openIfAny(path);
  if (own?.root !== path) return;
  const lock = join(own.gitDir, 'locked');
  if ((await readIfExists(lock))?.toString().trim() !== 'initializing') return;
  if (!(await own.head())) return remove(join(path, '.git'));
  await remove(join(own.gitDir, 'index.lock'));
  await own.run(['read-tree', '--reset', '-u', 'HEAD'], slow);
  await remove(lock);
}

async function mergeDependency(own: Git, config: Config, phase: string, dependency: string): Promise<void> {
  const branch = await branchOf(own, dependency);
  if (await exists(join(own.gitDir, 'MERGE_HEAD'))) await own.run(['merge', '--abort']);
  const message = commitMessage(own.root, config.git, phase, { summary: `build on ${branch}` });
  const args = ['merge', '--quiet', '--ff', '--cleanup=whitespace', '--message', message, refOf(branch)];
  const merge = await runWithHooks(own, config, args);
  if (succeeded(merge)) return;
  const conflicts = splitNul(await own.run(['diff', '--name-only', '-z', '--diff-filter=U']));
  await own.attempt(['merge', '--abort']);
  if (merge.refusal) throw hookError(own, merge.refusal, readCommitMessage(message).subject);
  throw new HarnessError(
    'blocked',
    `${phase} depends on ${dependency}, and ${branch} could not be merged: ${listSome(conflicts) || merge.stderr.trim()}`,
    `Merge ${branch} into your own branch, then run the command again.`,
  );
}
