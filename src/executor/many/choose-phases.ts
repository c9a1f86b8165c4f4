import { CONFIG_FILE } from '../../config/schema.ts';
import { dependencyReader, inDependencyOrder } from '../../plan/dependencies.ts';
import { findPhase } from '../../plan/find-phase.ts';
import { AGENTS_FILE, isRawOutput, phaseFolder, phaseIndexPath } from '../../plan/layout.ts';
import { branchOf, readBranchNames } from '../../plan/names.ts';
import { isCompleted, parsePhaseIndex } from '../../plan/phase-index.ts';
import { readPlanStatus } from '../../plan/status.ts';
import { HarnessError } from '../../system/errors.ts';
import type { Git } from '../../system/git/git.ts';
import { refOf } from '../../system/git/refs.ts';
import { readStatus } from '../../system/git/trees.ts';
import { listSome } from '../../system/text.ts';
import { hasBegun } from '../git/branch.ts';
import { openDependencyError } from '../start/dependencies.ts';

export interface ChosenPhase {
  phase: string;
  /** The phases that it needs and that HEAD does not hold completed. */
  dependsOn: string[];
}

/** The phases of one command, in the order in which they may run. `typed` is undefined for --all. */
export async function choosePhases(
  git: Git,
  typed: readonly string[] | undefined,
  inWorktrees: boolean,
): Promise<ChosenPhase[]> {
  const named = typed && (await Promise.all(typed.map((name) => findPhase(git.root, name))));
  const phases = named ? [...new Set(named)] : await unfinishedPhases(git, inWorktrees);
  const dependencies = new Map<string, string[]>();
  const dependenciesOf = dependencyReader(git.root);
  for (const phase of phases) {
    const needed: string[] = [];
    for (const name of dependenciesOf(phase)) {
      const dependency = await findDependency(git, phase, name);
      if (await isCompletedAt(git, 'HEAD', dependency)) continue;
      const isReady = inWorktrees && (await isCompletedOnBranch(git, dependency));
      if (!isReady && !phases.includes(dependency)) throw openDependencyError(phase, dependency);
      needed.push(dependency);
    }
    dependencies.set(phase, needed);
  }
  if (inWorktrees) await requireCommittedPlans(git, phases);
  return inDependencyOrder(dependencies).map((phase) => ({
    phase,
    dependsOn: dependencies.get(phase) ?? [],
  }));
}

/** A phase whose last commit a crash cut off looks completed, so the one on this branch is always visited. */
async function unfinishedPhases(git: Git, inWorktrees: boolean): Promise<string[]> {
  const branch = await git.branch();
  const uncommitted = new Set((await readStatus(git)).files.map(({ path }) => path));
  const { phases } = await readPlanStatus(git.root);
  const nameOf = await readBranchNames(git);
  return phases
    .filter(({ phase, status, steps }) => {
      if (status === 'completed')
        return !inWorktrees && (nameOf(phase) === branch || uncommitted.has(phaseIndexPath(phase)));
      return status === 'invalid' || (status !== 'skipped' && steps.length > 0);
    })
    .map(({ phase }) => phase);
}

async function findDependency(git: Git, phase: string, name: string): Promise<string> {
  try {
    return await findPhase(git.root, name);
  } catch (error) {
    if (!(error instanceof HarnessError)) throw error;
    throw new HarnessError('usage', `"depends_on" of ${phase} is wrong. ${error.message}`, error.remedy);
  }
}

async function isCompletedOnBranch(git: Git, phase: string): Promise<boolean> {
  const branch = await branchOf(git, phase);
  return (await hasBegun({ git, phase, branch })) && isCompletedAt(git, refOf(branch), phase);
}

async function isCompletedAt(git: Git, revision: string, phase: string): Promise<boolean> {
  const index = await git.readFile(revision, phaseIndexPath(phase));
  return index !== undefined && parsePhaseIndex(index, phase).steps.every(isCompleted);
}

/** A worktree gets only what is committed, so anything else would silently not count. */
async function requireCommittedPlans(git: Git, phases: readonly string[]): Promise<void> {
  const { files } = await readStatus(git);
  for (const phase of phases) {
    if (await hasBegun({ git, phase, branch: await branchOf(git, phase) })) continue;
    const isPlan = (path: string): boolean =>
      path === CONFIG_FILE ||
      path === AGENTS_FILE ||
      (path.startsWith(`${phaseFolder(phase)}/`) && !isRawOutput(path));
    const uncommitted = files.map(({ path }) => path).filter(isPlan);
    if (uncommitted.length === 0 && (await git.readFile('HEAD', phaseIndexPath(phase)))) continue;
    throw new HarnessError(
      'usage',
      `A worktree runs the committed plan, and this is not committed: ${listSome(uncommitted) || phaseIndexPath(phase)}`,
      'Commit it, then run the command again.',
    );
  }
}
