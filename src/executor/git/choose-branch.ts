import { CURRENT_BRANCH } from '../../config/git-settings.ts';
import { isProtectedBranch } from '../../guard/protected-branch.ts';
import { branchOf, fillBranch, nameProblem, readGitSettings, ticketOf } from '../../plan/names.ts';
import { HarnessError } from '../../system/errors.ts';
import type { Git } from '../../system/git/git.ts';
import { hasBegun } from './branch.ts';
import type { Committer } from './commits.ts';

/** The branch for a run: the one that the phase began on or, for new work, the one that the config names. */
export async function chooseBranch(git: Git, phase: string): Promise<string> {
  const settings = readGitSettings(git.root);
  const known = await branchOf(git, phase);
  if (settings.branch === CURRENT_BRANCH) return (await git.branch()) ?? known;
  const ticket = ticketOf(git.root, phase);
  const wanted = fillBranch(settings, phase, ticket);
  if (wanted === known || nameProblem(settings, phase, ticket)) return known;
  return (await hasBegun({ git, phase, branch: known })) ? known : wanted;
}

/** Refuses a branch that the config or a rename has chosen, and that Harness may not commit on. */
export async function requireUsableBranch({ git, phase, branch, config }: Committer): Promise<void> {
  const isCurrent = config.git.branch === CURRENT_BRANCH;
  const remedy = isCurrent
    ? 'Make a branch for the work with `git switch --create <name>`, and run the command there without --worktree.'
    : 'Change "git.branch" in the config.';
  if (isCurrent && (await git.branch()) !== branch)
    throw new HarnessError('usage', '"git.branch" is "current", and no branch is checked out.', remedy);
  if (!isProtectedBranch(config, phase, branch)) return;
  const message = `${branch} is a protected branch ("guard.protectedBranches"), so Harness does not work on it.`;
  throw new HarnessError('usage', message, remedy);
}
