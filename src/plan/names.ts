import {
  CURRENT_BRANCH,
  DEFAULT_BRANCH,
  fillName,
  type GitSettings,
  gitSchema,
} from '../config/git-settings.ts';
import { inspectJsonFile, valueAt } from '../config/json-document.ts';
import { CONFIG_FILE } from '../config/schema.ts';
import { type Git, splitNul } from '../system/git/git.ts';
import { branchNameProblem } from '../system/git/refs.ts';
import { oneLine } from '../system/text.ts';
import { readableIndex } from './phase-index.ts';

// Under a branch's own section of git's config, so that it follows a rename and goes with a deletion.
const PHASE_KEY = 'harnessphase';

/** The branch that holds a phase's work, whether or not it exists yet. */
export async function branchOf(git: Git, phase: string): Promise<string> {
  return (await readBranchNames(git))(phase);
}

/** `branchOf` for any number of phases. A phase keeps the branch that it began on, whatever the config says later. */
export async function readBranchNames(git: Git): Promise<(phase: string) => string> {
  const settings = readGitSettings(git.root);
  const isDefault = settings.branch === DEFAULT_BRANCH;
  const [recorded, refs, current] = await Promise.all([
    readRecordedBranches(git),
    isDefault ? '' : git.run(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads/']),
    settings.branch === CURRENT_BRANCH ? git.branch() : undefined,
  ]);
  const branches = new Set(refs.split('\n'));
  return (phase) => {
    const usual = defaultBranch(phase);
    const known = recorded.get(phase) ?? (isDefault || branches.has(usual) ? usual : undefined);
    if (known) return known;
    const index = readableIndex(git.root, phase);
    if (nameProblem(settings, phase, index?.ticket)) return usual;
    if (settings.branch !== CURRENT_BRANCH) return fillBranch(settings, phase, index?.ticket);
    // A phase that was finished elsewhere has nothing to do with the branch that is checked out.
    return current && index?.steps.some(({ status }) => status !== 'completed') ? current : usual;
  };
}

/** Remembers a branch whose name cannot be told from the phase's alone. */
export async function recordBranch(git: Git, phase: string, branch: string): Promise<void> {
  const old = (await readRecordedBranches(git)).get(phase);
  if (old === branch) return;
  if (old) await git.run(['config', '--fixed-value', '--unset-all', `branch.${old}.${PHASE_KEY}`, phase]);
  if (branch !== defaultBranch(phase))
    await git.run(['config', '--add', `branch.${branch}.${PHASE_KEY}`, phase]);
}

/** Why the templates give this phase no branch or no subject. */
export function nameProblem(
  settings: GitSettings,
  phase: string,
  ticket: string | undefined,
): { message: string; fix: string } | undefined {
  const key = (['branch', 'commit'] as const).find((one) => settings[one].includes('{ticket}'));
  if (key && !ticket) {
    const fix = `Add "ticket": "ABC-123" to phases/${phase}/index.json.`;
    return { message: `"git.${key}" needs a ticket, and the phase ${phase} has none.`, fix };
  }
  const branch = fillBranch(settings, phase, ticket);
  const problem = settings.branch !== DEFAULT_BRANCH && branchNameProblem(branch);
  if (!problem) return undefined;
  const message = `"git.branch" gives "${oneLine(branch)}", which cannot name a branch: ${problem}.`;
  return { message, fix: "Change the template, or the phase's ticket." };
}

export function fillBranch({ branch }: GitSettings, phase: string, ticket: string | undefined): string {
  return fillName(branch, { phase, name: phase, type: 'feat', ticket: ticket ?? '' });
}

/** The defaults if the config is missing or wrong, which whatever loads it reports. */
export function readGitSettings(root: string): GitSettings {
  const written = valueAt(inspectJsonFile(root, CONFIG_FILE).value?.value, ['git']);
  return gitSchema.safeParse(written).data ?? gitSchema.parse({});
}

export function ticketOf(root: string, phase: string): string | undefined {
  return readableIndex(root, phase)?.ticket;
}

export function defaultBranch(phase: string): string {
  return fillName(DEFAULT_BRANCH, { phase });
}

async function readRecordedBranches(git: Git): Promise<Map<string, string>> {
  const { stdout } = await git.attempt(['config', '-z', '--get-regexp', `^branch\\..*\\.${PHASE_KEY}$`]);
  return new Map(
    splitNul(stdout).map((entry) => {
      const [key = '', phase = ''] = entry.split('\n');
      return [phase, key.slice('branch.'.length, -PHASE_KEY.length - 1)];
    }),
  );
}
