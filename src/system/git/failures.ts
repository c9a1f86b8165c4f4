import { HarnessError } from '../errors.ts';

const NESTED_REPOSITORY =
  /^error: '?(.+?)\/?'?(?:: is a directory - add| does not have a commit checked out)/m;

/** Names the cause of a git command that should have worked. */
export function gitFailure(args: readonly string[], output: string): HarnessError {
  const command = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
  const message = `git ${command} failed: ${output.trim() || 'it gave no reason'}`;
  return knownGitFault(output) ?? fault(message, 'Fix what git reports');
}

/** A fault of the machine or the repository, as opposed to a hook's or a remote's refusal. */
export function knownGitFault(output: string): HarnessError | undefined {
  if (/^fatal: (not a git repository|this operation must be run in a work tree)/m.test(output)) {
    const remedy = 'Change to a folder of your repository, or create one with `git init`.';
    return new HarnessError('usage', 'This folder is not in a git repository.', remedy);
  }
  const lock = lockedFile(output);
  if (lock) return lockFileError(lock);
  if (/^(fatal|error): .*(No space left on device|Out of diskspace)/m.test(output)) {
    return fault('git cannot write: the disk is full.', 'Free some space');
  }
  // Some of git's failed writes do not say why.
  const unwritten = /^(?:fatal|error): .*(?:couldn't|unable to) (write .*)/m.exec(output)?.[1];
  if (unwritten) return fault(`The disk is probably full: git was unable to ${unwritten}`, 'Free some space');
  const nested = NESTED_REPOSITORY.exec(output)?.[1];
  if (nested) {
    const remedy = `Delete ${nested}/.git, or have git ignore the folder`;
    return fault(`${nested} is a git repository of its own, with no commit.`, remedy);
  }
  if (/^(Author|Committer) identity unknown/m.test(output)) {
    const remedy = 'Set them with `git config --global user.name` and `user.email`';
    return fault('git has no name and email address to commit with.', remedy);
  }
  if (/^(fatal|error): (gpg failed to sign|failed to write commit object)/m.test(output)) {
    return fault(`git could not sign the commit: ${output.trim()}`, 'Unlock your signing key');
  }
  return undefined;
}

/** The lock file that kept a command from running, if one did. */
export function lockedFile(output: string): string | undefined {
  const config = /^error: could not lock config file (.+): File exists/m.exec(output)?.[1];
  if (config) return `${config}.lock`;
  return /^(?:fatal|error): .*Unable to create '(.+\.lock)': File exists/m.exec(output)?.[1];
}

export function lockFileError(path: string): HarnessError {
  const remedy = 'If no other git command or editor is at work here, delete that file';
  return fault(`git is locked by ${path}.`, remedy);
}

function fault(message: string, remedy: string): HarnessError {
  return new HarnessError('environment', message, `${remedy}, then run the command again.`);
}
