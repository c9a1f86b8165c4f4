import { findPhase } from '../plan/find-phase.ts';
import { branchOf } from '../plan/names.ts';
import { phaseNameOf } from '../plan/phase-name.ts';
import type { Git } from '../system/git/git.ts';
import { refOf } from '../system/git/refs.ts';

/** The phase's folder name. Its plan may exist on its own branch alone. */
export async function locatePhase(git: Git, typed: string): Promise<string> {
  try {
    return await findPhase(git.root, typed);
  } catch (error) {
    const phase = phaseNameOf(typed);
    const branch = await branchOf(git, phase);
    if ((await git.branch()) !== branch && (await branchExists(git, branch))) return phase;
    throw error;
  }
}

export async function branchExists(git: Git, branch: string): Promise<boolean> {
  return (await git.resolve(refOf(branch))) !== undefined;
}
