import { existsSync } from 'node:fs';
import { inspectJson } from '../config/json-document.ts';
import { phaseIndexPath } from '../plan/layout.ts';
import { inspectPhaseFile } from '../plan/phase-index.ts';
import { countCompleted, type IndexedPhase, reasonOf, statusInIndex } from '../plan/status.ts';
import type { Git } from '../system/git/git.ts';
import { refOf } from '../system/git/refs.ts';

/** Where a phase's latest work is: in this checkout, in another work tree, or only on its branch. */
export type WorkLocation = { kind: 'here' } | { kind: 'worktree'; path: string } | { kind: 'branch' };

export interface Located {
  place: WorkLocation;
  /** The phase as the index in that place has it. */
  index: IndexedPhase;
}

/** `checkout` is the work tree in which the phase runs or its branch is checked out. */
export async function locateWork(
  git: Git,
  here: IndexedPhase,
  { branch, checkout }: { branch?: string; checkout?: string },
): Promise<Located> {
  const { phase, status } = here;
  const inPlace: Located = { place: { kind: 'here' }, index: here };
  if (status === 'completed' || status === 'skipped' || checkout === git.root) return inPlace;
  // Only --keep-going commits a stop, so a checkout of the branch knows more than the branch.
  if (checkout !== undefined && existsSync(checkout)) {
    const index = statusInIndex(phase, inspectPhaseFile(checkout, phase));
    return index.steps.length > 0 ? { place: { kind: 'worktree', path: checkout }, index } : inPlace;
  }
  const file = phaseIndexPath(phase);
  const bytes = branch && (await git.readFile(refOf(branch), file));
  if (!bytes) return inPlace;
  const index = statusInIndex(phase, inspectJson(bytes, file));
  // A branch that was merged, also by a squash, must not hide the steps that were added since.
  const isAhead = countCompleted(index.steps) > countCompleted(here.steps);
  const isWaiting =
    index.steps.some((step) => reasonOf(step) !== undefined) &&
    !(await git.isAncestor(refOf(branch), 'HEAD'));
  return isAhead || isWaiting || !existsSync(`${git.root}/${file}`)
    ? { place: { kind: 'branch' }, index }
    : inPlace;
}
