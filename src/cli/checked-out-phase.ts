import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { asArgument } from '../plan/command-line.ts';
import { matchFolder, phaseFolders } from '../plan/find-phase.ts';
import { branchOf } from '../plan/names.ts';
import { locatePhase } from '../state/locate-phase.ts';
import { readPhaseState } from '../state/phase-state.ts';
import { HarnessError } from '../system/errors.ts';
import { Git } from '../system/git/git.ts';

/** For a command that works on this checkout alone: a phase that only its branch holds is not "unknown". */
export async function checkedOutPhase(git: Git, typed: string): Promise<string> {
  const phase = await locatePhase(git, typed);
  if (matchFolder(phase, await phaseFolders(git.root)) !== undefined) return phase;
  const branch = await branchOf(git, phase);
  throw new HarnessError(
    'usage',
    `The phase ${phase} is on the branch ${branch}, which is not checked out here.`,
    `Run \`git switch ${asArgument(branch)}\`, then run the command again.`,
  );
}

/** For a command that judges a phase's work, which this checkout's index may know nothing of. */
export async function openPhaseWork(
  typed: string,
  kind: HarnessError['kind'],
): Promise<{ git: Git; config: Config; phase: string }> {
  const git = await Git.open(process.cwd());
  const phase = await checkedOutPhase(git, typed);
  const { place, branch, status, next } = await readPhaseState(git, phase);
  if (place.kind === 'here') return { git, config: (await loadConfig(git.root)).config, phase };
  const where = place.kind === 'worktree' ? `in ${place.path}` : `on the branch ${branch}`;
  const state = status === 'completed' ? 'is completed' : 'is under way';
  throw new HarnessError(
    kind,
    `The phase ${phase} ${state} ${where}, not in this checkout.`,
    `Run \`${next}\` first.`,
  );
}
