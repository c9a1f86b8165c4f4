import { loadConfig } from '../../config/load.ts';
import { CONFIG_FILE } from '../../config/schema.ts';
import { forbiddenChange } from '../../plan/scope.ts';
import type { Change } from '../../system/git/trees.ts';
import { listSome } from '../../system/text.ts';
import { configAt } from '../../verify/baseline.ts';
import type { ActiveStep } from '../step/active-step.ts';

/** Why these changes cannot be committed, whatever a build would say. `owns` binds the agent, and not a person. */
export async function scopeProblem(
  active: ActiveStep,
  tree: string,
  changes: readonly Change[],
  byAgent: boolean,
): Promise<string | undefined> {
  const conflicts = await openConflicts(active, tree, byAgent);
  if (conflicts.length > 0) return conflictText(conflicts);
  const forbidden = forbiddenChange(changes, active.config, byAgent ? active.step.owns : undefined);
  return forbidden ?? (await unverifiedTarget(active, changes));
}

/** A step may move the solution in one attempt and bring it back in the next. The old one is then what is built. */
async function unverifiedTarget(
  { git, config, base }: ActiveStep,
  changes: readonly Change[],
): Promise<string | undefined> {
  if (!changes.some(({ path }) => path === CONFIG_FILE)) return undefined;
  const { target } = (await loadConfig(git.root)).config;
  if (target === config.target) return undefined;
  // A person's commit of another target waits for the next run.
  if (target === (await configAt(git, base))?.target) return undefined;
  return `"target" in ${CONFIG_FILE} is now ${target}, but ${config.target} is still there. Delete one of the two, and name the other.`;
}

export function conflictText(paths: readonly string[]): string {
  return (
    `The branch has moved on, and this step's work conflicts with it in: ${listSome(paths, 30)}\n` +
    'Where git could, it left both sides between conflict markers. Resolve each conflict so that the intent of both sides is kept, and leave no marker.'
  );
}

/** The files that a merge left with conflicts, and that still have git's markers or are new to the agent. */
export async function openConflicts(
  { git, log }: ActiveStep,
  tree: string | undefined,
  forAgent = true,
): Promise<string[]> {
  if (!tree) return [];
  const open = new Set(forAgent ? log.progress.newConflicts : []);
  for (const path of log.progress.conflicts ?? [])
    if (/^(<{7}|>{7}) /m.test((await git.readFile(tree, path))?.toString() ?? '')) open.add(path);
  return [...open];
}
