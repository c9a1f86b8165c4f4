import { basename, dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { asArgument } from '../plan/command-line.ts';
import { branchOf } from '../plan/names.ts';
import { exists } from '../system/files.ts';
import { Git } from '../system/git/git.ts';
import { realPath } from '../system/paths.ts';

/** git guards its list of worktrees and its config poorly against two commands at once. */
export const oneAtATime = pLimit(1);

export interface Worktree {
  path: string;
  branch?: string;
}

const FOLDER_SUFFIX = '-harness';

/** The main work tree first. */
export async function listWorktrees(git: Git): Promise<Worktree[]> {
  const output = await git.read(['worktree', 'list', '--porcelain']);
  return [...output.matchAll(/^worktree (.+)\n(?:HEAD \w+\n)?(?:branch refs\/heads\/(.+))?/gm)].map(
    ([, path = '', branch]) => ({ path: realPath(path), branch }),
  );
}

/** Harness's own go beside the repository: inside it, a project would inherit its Directory.Build.props. */
export async function locateWorktree(
  git: Git,
  name: string,
): Promise<{ path: string; worktrees: Worktree[] }> {
  const worktrees = await listWorktrees(git);
  return { path: join(`${worktrees[0]?.path ?? git.root}${FOLDER_SUFFIX}`, name), worktrees };
}

/** True in a worktree that Harness made. There the top index is left alone, so that the branches merge. */
export function isPhaseWorktree({ root, gitDir, commonDir }: Git): boolean {
  return gitDir !== commonDir && isPhaseWorktreePath(root);
}

export function isPhaseWorktreePath(path: string): boolean {
  return basename(dirname(path)).endsWith(FOLDER_SUFFIX);
}

/** `harness execute` as a person types it in their own checkout, to reach the work tree of `git`. */
export function executeCommand(git: Git, phase: string): string {
  return `harness execute ${asArgument(phase)}${isPhaseWorktree(git) ? ' --worktree' : ''}`;
}

/** The other work tree that has a branch checked out, if any does. */
export async function otherCheckoutOf(git: Git, branch: string): Promise<string | undefined> {
  const holder = (await listWorktrees(git)).find((worktree) => worktree.branch === branch);
  return holder && holder.path !== git.root && (await exists(holder.path)) ? holder.path : undefined;
}

/** Where a phase's unfinished work is: here, unless its branch is checked out elsewhere. */
export async function checkoutOf(git: Git, phase: string): Promise<Git> {
  const other = await otherCheckoutOf(git, await branchOf(git, phase));
  return other ? Git.open(other) : git;
}
