import { asArgument } from '../../plan/command-line.ts';
import { branchExists } from '../../state/locate-phase.ts';
import { executeCommand } from '../../state/worktrees.ts';
import { HarnessError } from '../../system/errors.ts';
import type { Git } from '../../system/git/git.ts';
import { succeeded } from '../../system/process/run.ts';
import type { PhaseContext, RunContext } from '../run.ts';
import { isOutdated } from './branch.ts';
import type { Committer } from './commits.ts';
import { runWithHooks } from './hooks.ts';

export async function requireRemote(git: Git): Promise<void> {
  if (succeeded(await git.attempt(['remote', 'get-url', '--push', 'origin']))) return;
  const remedy = 'Add it with `git remote add origin <url>`, or leave out --push.';
  throw new HarnessError('environment', '--push needs a remote named origin, and there is none.', remedy);
}

/** Another clone may have begun the phase. Starting it again would end in a push that is rejected. */
export async function checkRemoteBranch(
  { git, phase, branch, journal }: PhaseContext,
  willPush: boolean,
): Promise<void> {
  const remote = await git.resolve(`refs/remotes/origin/${branch}`);
  if (!remote || (await git.isAncestor(remote, 'HEAD'))) return;
  const message = `origin/${branch} has commits that are not here.`;
  const remedy = (await isOutdated(git, phase, remote))
    ? `It was merged by a squash or a rebase. Delete it with \`git push origin --delete ${asArgument(branch)}\`, or \`git fetch --prune\` if it is gone.`
    : `To carry on from them, run \`git switch ${asArgument(branch)}\` and \`git pull\`.`;
  if (willPush) throw new HarnessError('usage', `${message} The push would be rejected.`, remedy);
  journal.record({ type: 'warning', message: `${message} ${remedy}` });
}

export async function pushPhase(context: RunContext): Promise<void> {
  const { git, phase, branch, journal } = context;
  if (!(await branchExists(git, branch))) {
    const message = `There is no branch ${branch} here, so nothing is pushed.`;
    return journal.record({ type: 'warning', message });
  }
  await pushBranch(context, `\`${executeCommand(git, phase)} --push\` again. It will only push.`);
  journal.record({ type: 'pushed', branch });
}

/** `again` ends the sentence "Fix the cause, then run". */
export async function pushBranch({ git, branch, config }: Committer, again: string): Promise<void> {
  const result = await runWithHooks(git, config, ['push', '-u', 'origin', branch]);
  if (succeeded(result)) return;
  throw new HarnessError(
    'environment',
    `The phase is completed, but the push of ${branch} failed:\n${result.refusal?.output ?? result.stderr.trim()}`,
    `Fix the cause, then run ${again}`,
  );
}
