import { findClaims } from '../../plan/claims.ts';
import {
  AGENTS_FILE,
  isBookkeeping,
  isIndex,
  isInitFile,
  phaseIndexPath,
  PLAN_FOLDERS,
  TOP_INDEX,
} from '../../plan/layout.ts';
import { readPhaseIndex, type Step } from '../../plan/phase-index.ts';
import { ownsFile } from '../../plan/step-graph.ts';
import { changedPaths, uncommittedWork } from '../../plan/work-tree.ts';
import { HarnessError } from '../../system/errors.ts';
import type { Git } from '../../system/git/git.ts';
import { readStatus, type WorkTreeStatus } from '../../system/git/trees.ts';
import { listSome } from '../../system/text.ts';
import type { NextStep } from '../next-step.ts';
import type { ExecuteOptions, PhaseContext } from '../run.ts';

/** The uncommitted files that belong in the plan commit. Refuses any others, unless they join the step. */
export async function sortUncommitted(
  place: PhaseContext,
  options: ExecuteOptions,
  next: NextStep,
): Promise<string[]> {
  const { git, phase, journal } = place;
  const status = await readStatus(git);
  const uncommitted = uncommittedWork(git.root, status);
  const { steps } = await readPhaseIndex(git.root, phase);
  const hasBegun = ({ step, started_at }: Step): boolean =>
    started_at !== undefined || journal.history.unfinished.get(step)?.live === true;
  const needsNoCall = next.isClaim || next.isCommitted || options.verifyOnly === true;
  const resumed = needsNoCall || (hasBegun(next.step) && next.isInCheckout);

  const others = uncommitted.filter((path) => !isForPlanCommit(path, steps));
  if (others.length > 0 && !resumed && !options.includeChanges) {
    throw new HarnessError(
      'usage',
      `These uncommitted changes are not part of the plan: ${listSome(others, 20)}`,
      `Commit or stash them, or add --include-changes to make them part of step ${next.step.step}.`,
    );
  }
  if (resumed && !needsNoCall) await refuseUnowned(place, next.step, others);
  // A worker's step, the next one or a later one, leaves only its start time here, which is no new plan.
  const anyHasBegun = [next.step, ...steps.filter(({ status }) => status === 'pending')].some(hasBegun);
  const isStartTime = (path: string): boolean => anyHasBegun && isIndex(path) && !neverRan(status, phase);
  const isKept = resumed ? await keptWorkFilter(place, status, next.step) : isStartTime;
  const plan = uncommitted.filter((path) => isForPlanCommit(path, steps) && !isKept(path));
  const claimed = await Promise.all(plan.map((path) => holdsClaim(git, path)));
  return plan.filter((_, index) => !claimed[index]);
}

/** A person's fix would fail the next attempt, and the agent would be told to undo it. */
async function refuseUnowned(
  { git, journal }: PhaseContext,
  { step, owns }: Step,
  paths: readonly string[],
): Promise<void> {
  const { base, keptTree, live } = journal.history.unfinished.get(step) ?? {};
  if (!owns || !keptTree || live) return;
  const isOwned = ownsFile(owns);
  const byAgent = await changedPaths(git, base, keptTree);
  const outside = paths.filter((path) => !isOwned(path) && !byAgent.includes(path));
  if (outside.length === 0) return;
  const cause = `Step ${step} does not own these uncommitted changes: ${listSome(outside, 20)}`;
  throw new HarnessError('usage', cause, 'Commit or stash just those files, then run the command again.');
}

const neverRan = (status: WorkTreeStatus, phase: string): boolean =>
  status.files.some(({ path, isNew }) => isNew && path === phaseIndexPath(phase));

function isForPlanCommit(path: string, steps: readonly Step[]): boolean {
  return (
    path === AGENTS_FILE ||
    isInitFile(path) ||
    PLAN_FOLDERS.some((folder) => path.startsWith(`${folder}/`)) ||
    steps.some((step) => step.context_files.includes(path))
  );
}

/** Tells the work of a step that is being resumed from a person's later edits of the plan. */
async function keptWorkFilter(
  { git, phase, journal }: PhaseContext,
  status: WorkTreeStatus,
  step: Step,
): Promise<(path: string) => boolean> {
  const { base, keptTree } = journal.history.unfinished.get(step.step) ?? {};
  const changed = keptTree ? await changedPaths(git, base, keptTree).catch(() => undefined) : undefined;
  const isNewPlan = neverRan(status, phase);
  return (path) => {
    if (isNewPlan) return false;
    if (isBookkeeping(path)) return true;
    // No edit of an agent's survives under phases/. Elsewhere, only the journal can tell whose an edit is.
    return !path.startsWith('phases/') && (changed?.includes(path) ?? true);
  };
}

/** Committing a claim would turn it into history, unverified. */
async function holdsClaim(git: Git, path: string): Promise<boolean> {
  if (!isIndex(path) || path === TOP_INDEX) return false;
  const [, phase = ''] = path.split('/');
  const index = await readPhaseIndex(git.root, phase).catch(() => undefined);
  return index !== undefined && (await findClaims(git, phase, index.steps)).length > 0;
}
