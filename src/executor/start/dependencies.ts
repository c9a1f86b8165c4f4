import { dependencyReader } from '../../plan/dependencies.ts';
import { matchFolder, phaseFolders } from '../../plan/find-phase.ts';
import { readPlanStatus } from '../../plan/status.ts';
import { branchExists } from '../../state/locate-phase.ts';
import { HarnessError } from '../../system/errors.ts';
import type { PhaseContext } from '../run.ts';

/** A phase that has begun carries on, whatever has become of its dependencies. */
export async function requireDependencies({ git, phase, branch }: PhaseContext): Promise<void> {
  for (const name of dependencyReader(git.root)(phase)) {
    const dependency = matchFolder(name, await phaseFolders(git.root));
    if (dependency === undefined) continue;
    if ((await readPlanStatus(git.root, dependency)).phases[0]?.status === 'completed') continue;
    if (!(await branchExists(git, branch))) throw openDependencyError(phase, dependency);
  }
}

export function openDependencyError(phase: string, dependency: string): HarnessError {
  const remedy = `Name ${dependency} in the command too, or complete and merge it first.`;
  return new HarnessError('usage', `${phase} depends on ${dependency}, which is not completed.`, remedy);
}
