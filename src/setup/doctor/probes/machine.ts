import { HarnessError } from '../../../system/errors.ts';
import { Git } from '../../../system/git/git.ts';
import { requireGitVersion } from '../../../system/git/version.ts';
import { succeeded } from '../../../system/process/run.ts';
import { runScript, shellFor, usesWindowsPowerShell } from '../../../system/shell.ts';
import { plural } from '../../../system/text.ts';
import { isAtLeast } from '../../../system/versions.ts';
import { checkEnvironment } from '../../../verify/preflight.ts';
import { needs, ok, type ProbeAnswer, type ProbeContext, warning } from '../probe.ts';

const OLDEST_NODE = '20.19';

export async function nodeProbe(): Promise<ProbeAnswer> {
  const version = process.versions.node;
  if (isAtLeast(version, OLDEST_NODE)) return ok(`Node ${version}`);
  const remedy = 'Install a newer one (winget install OpenJS.NodeJS.LTS), then open a new terminal.';
  throw new HarnessError('environment', `Node ${version} is older than ${OLDEST_NODE}.`, remedy);
}

// The first whose rev-parse knows --end-of-options.
const OLDEST_GIT = '2.30';

export async function gitProbe(context: ProbeContext): Promise<ProbeAnswer> {
  // Opening it again throws the reason why it could not be opened.
  const git = context.git ?? (await Git.open(context.folder));
  return ok(`git ${await requireGitVersion(git, OLDEST_GIT)}, in ${git.root}`);
}

const SET_IDENTITY =
  'Run `git config --global user.name "Your Name"` and `git config --global user.email you@example.com`.';

export async function identityProbe({ git }: ProbeContext): Promise<ProbeAnswer> {
  if (!git) return needs('a git repository');
  const author = await git.attempt(['var', 'GIT_AUTHOR_IDENT']);
  const committer = await git.attempt(['var', 'GIT_COMMITTER_IDENT']);
  if (succeeded(author) && succeeded(committer))
    return ok(`Commits are by ${author.stdout.replace(/>[^>]*$/, '>')}`);
  throw new HarnessError('environment', 'git has no name and email address to commit with.', SET_IDENTITY);
}

export async function requiresProbe({ git, config }: ProbeContext): Promise<ProbeAnswer> {
  if (!git || !config) return needs('a valid config');
  if (config.requires.length === 0) return ok('The config requires no other tool');
  await checkEnvironment(git, config, { needsDotnet: false });
  return ok(`${plural(config.requires.length, 'required command')} succeeded`);
}

const VERSION_SCRIPT = {
  powershell: '"$($PSVersionTable.PSVersion)"',
  bash: 'echo "$BASH_VERSION"',
  cmd: 'ver',
};

export async function shellProbe({ folder }: ProbeContext): Promise<ProbeAnswer> {
  const shell = shellFor();
  const { stdout } = await runScript({ script: VERSION_SCRIPT[shell], cwd: folder, timeoutMs: 120_000 });
  const name =
    `${shell === 'powershell' ? 'PowerShell' : shell} ${/\d+(\.\d+)+/.exec(stdout)?.[0] ?? ''}`.trim();
  if (!usesWindowsPowerShell()) return ok(`Acceptance Criteria run in ${name}`);
  return warning(
    `Acceptance Criteria run in Windows ${name}, which cannot parse && or ||.`,
    "Install PowerShell 7 from its MSI package, which an agent's sandbox can start too.",
  );
}
