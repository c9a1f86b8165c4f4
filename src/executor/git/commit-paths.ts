import { join } from 'node:path';
import type { Config } from '../../config/schema.ts';
import { asArgument } from '../../plan/command-line.ts';
import { changedPaths } from '../../plan/work-tree.ts';
import { HarnessError } from '../../system/errors.ts';
import { withScratchFolder } from '../../system/files.ts';
import { gitFailure, knownGitFault } from '../../system/git/failures.ts';
import type { Git } from '../../system/git/git.ts';
import { moveBranch, refOf } from '../../system/git/refs.ts';
import { resetIndex, stage, stageOnly, type WorkTreeStatus } from '../../system/git/trees.ts';
import { succeeded } from '../../system/process/run.ts';
import { hookError, type HookRefusal, runWithHooks } from './hooks.ts';

export interface CommitRequest {
  /** It gives the branch to commit on, and the parent. */
  status: WorkTreeStatus;
  paths: readonly string[];
  /** What a hook may add to the commit. Anything else that it stages is taken out again. */
  belongs(this: void, path: string): boolean;
  message: string;
}

export type CommitResult = { commit: string; ranHook: boolean } | { refusal: HookRefusal };

/** Commits these paths, with the user's hooks. Only a refusal of the content is returned; any other is thrown. */
export async function commitPaths(git: Git, config: Config, request: CommitRequest): Promise<CommitResult> {
  const { status, paths, belongs, message } = request;
  // Only the index remembers a file that a person added although git ignores it.
  const added = status.files.filter(({ isNew, staged }) => isNew && staged).map(({ path }) => path);
  await stageOnly(git, status, paths);
  const args = ['commit', '--allow-empty', '--cleanup=whitespace', '--file=-'];
  const result = await runWithHooks(git, config, args, message);
  if (succeeded(result)) {
    const commit = await withoutStrayFiles(git, request, await requireOwnCommit(git, status, result.stdout));
    await requireCheckedOut(git, status.branch);
    await stage(
      git,
      added.filter((path) => !belongs(path)),
    );
    return { commit, ranHook: result.ranHook };
  }
  await requireCheckedOut(git, status.branch);
  const { refusal, stderr } = result;
  if (!refusal || knownGitFault(stderr)) throw gitFailure(args, stderr);
  await resetIndex(git, await git.head());
  await stage(git, added);
  if (refusal.hook === 'pre-commit' && !refusal.couldNotStart) return { refusal };
  throw hookError(git, refusal, message.split('\n')[0] ?? '');
}

export function leftBranchError(branch: string | undefined): HarnessError {
  const remedy = `Run \`git switch ${branch ? asArgument(branch) : '--detach -'}\`, then run the command again.`;
  const place = branch ? `the branch ${branch}` : 'its commit';
  return new HarnessError('environment', `The work tree left ${place} during the run.`, remedy);
}

async function requireCheckedOut(git: Git, branch: string | undefined): Promise<void> {
  if ((await git.branch()) !== branch) throw leftBranchError(branch);
}

/** Hooks can take minutes, in which a person may commit or switch branch. `summary` is what git printed. */
async function requireOwnCommit(
  git: Git,
  { head, branch }: WorkTreeStatus,
  summary: string,
): Promise<string> {
  const { stdout } = await git.attempt(['rev-list', '--parents', '-1', refOf(branch), '--']);
  const [tip, parent] = stdout.trim().split(' ');
  if (tip && parent === head) return tip;

  const other = await git.branch();
  if (other === branch) {
    const message = `Something else committed on ${branch ?? 'HEAD'} while Harness did. Both commits are kept.`;
    throw new HarnessError('environment', message, 'Run the command again.');
  }
  // After a switch to a branch at the same commit, git has put Harness's commit there. That alone is taken back.
  const made = /^\[.*? ([0-9a-f]{4,})\] /.exec(summary)?.[1];
  const from = await git.head();
  if (tip === head && made && from?.startsWith(made)) await moveBranch(git, other, { from, to: head });
  throw leftBranchError(branch);
}

/** A hook's `git add -u` would otherwise commit unverified work, or turn a claim into history. */
async function withoutStrayFiles(
  git: Git,
  { status, belongs }: CommitRequest,
  commit: string,
): Promise<string> {
  const { head, branch } = status;
  const stray = (await changedPaths(git, head, commit)).filter((path) => !belongs(path));
  if (stray.length === 0) return commit;
  // Not by --amend, which would rewrite whatever HEAD has become.
  const tree = await withScratchFolder(async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, 'index') };
    const source = head ?? (await git.run(['mktree'], { input: '' })).trim();
    await git.run(['read-tree', commit], { env });
    const reset = ['reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul', source];
    await git.run(['--literal-pathspecs', ...reset], { env, input: `${stray.join('\0')}\0` });
    return (await git.run(['write-tree'], { env })).trim();
  });
  const signs = (await git.attempt(['config', '--type=bool', 'commit.gpgSign'])).stdout.trim() === 'true';
  const input = await git.read(['show', '--no-patch', '--format=format:%B', commit]);
  const args = ['commit-tree', ...(signs ? ['-S'] : []), ...(head ? ['-p', head] : []), tree];
  const rewritten = (await git.run(args, { input })).trim();
  await moveBranch(git, branch, { from: commit, to: rewritten });
  return rewritten;
}
