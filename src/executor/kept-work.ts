// A step's uncommitted work, while it is in no work tree. Both moves can be repeated after a crash.
import { join } from 'node:path';
import { CONFIG_FILE } from '../config/schema.ts';
import { handoffPath, isHandoffOrRecord, isStepWork } from '../plan/layout.ts';
import { changedPaths, uncommittedWork } from '../plan/work-tree.ts';
import { writeAtomically } from '../system/files.ts';
import { gitFailure } from '../system/git/failures.ts';
import { type Git, splitNul } from '../system/git/git.ts';
import { refOf } from '../system/git/refs.ts';
import { revertFiles } from '../system/git/revert.ts';
import { diffTrees, readStatus, resetIndex, writeTree } from '../system/git/trees.ts';
import { keepPermittedEdits } from './call/config-edits.ts';
import { commitTree, deleteRefs, saveCheckpoint } from './git/checkpoints.ts';
import { requireOnBranch } from './git/commits.ts';
import type { PhaseContext } from './run.ts';

export const keptWorkRef = (phase: string, step: number | '*'): string =>
  `refs/harness/${phase}/kept/step${step}`;

/** Moves a step's work out of the work tree, into its ref. `landed` is the branch that holds what needs no saving. */
export async function setWorkAside(
  context: PhaseContext,
  step: number,
  landed = context.branch,
): Promise<void> {
  const { git, phase, journal } = context;
  const ref = keptWorkRef(phase, step);
  const earlier = await git.resolve(ref);
  if (earlier) await mergeIntoWorkTree(context, earlier);
  const work = await readWork(context);
  const hasWork = work.paths.length > 0 || !(await git.isAncestor(work.head, refOf(landed)));
  if (hasWork) await saveCheckpoint(git, ref, work);
  await resetIndex(git, work.head);
  await revertFiles(git, work.head, work.paths);
  if (journal.history.unfinished.has(step))
    journal.record({ type: 'work-set-aside', step, savedAs: hasWork ? ref : undefined });
}

/** Puts a step's kept work into the work tree, on top of whatever has landed since. Returns the conflicts. */
export async function restoreKeptWork(context: PhaseContext, step: number): Promise<string[]> {
  const { git, phase, journal, isWorker } = context;
  const ref = keptWorkRef(phase, step);
  const kept = await git.resolve(ref);
  if (!kept && !journal.history.unfinished.get(step)?.elsewhere) return [];
  if (kept && !isWorker) journal.record({ type: 'work-restoring', step });
  const conflicts = kept ? await mergeIntoWorkTree(context, kept) : [];
  const { head, tree } = await readWork(context);
  journal.record({ type: 'work-restored', step, base: head, tree, conflicts });
  if (kept) await deleteRefs(git, [ref]);
  return conflicts;
}

/** The plan under phases/ is no part of it. */
async function readWork({
  git,
  branch,
}: PhaseContext): Promise<{ head: string; tree: string; paths: string[] }> {
  const status = await readStatus(git);
  const head = requireOnBranch(status, branch);
  const paths = uncommittedWork(git.root, status).filter(
    (path) => isStepWork(path) || isHandoffOrRecord(path),
  );
  return { head, paths, tree: await writeTree(git, status, paths) };
}

/** A file that conflicts gets git's markers. Every step writes the handoff, and many add to the config. */
async function mergeIntoWorkTree(context: PhaseContext, kept: string): Promise<string[]> {
  const { git, phase } = context;
  const here = await readWork(context);
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z'];
  const { exitCode, stdout, stderr } = await git.attempt([...args, await commitTree(git, here), kept]);
  const [tree, ...conflicts] = splitNul(stdout);
  if (!tree || (exitCode !== 0 && exitCode !== 1)) throw gitFailure(args, stderr);
  await revertFiles(git, tree, await changedPaths(git, here.tree, tree));
  const handoff = handoffPath(phase);
  if (conflicts.includes(handoff)) await revertFiles(git, kept, [handoff]);
  if (conflicts.includes(CONFIG_FILE)) await mergeConfig(git, here.tree, kept);
  return conflicts.filter((path) => path !== handoff && path !== CONFIG_FILE);
}

async function mergeConfig(git: Git, here: string, kept: string): Promise<void> {
  const [ours, theirs] = await Promise.all([here, kept].map((tree) => git.readFile(tree, CONFIG_FILE)));
  if (!ours) return;
  const changes = await diffTrees(git, `${kept}^`, kept);
  const deleted = changes.filter(({ kind }) => kind === 'deleted').map(({ path }) => path);
  const { bytes } = keepPermittedEdits(git.root, ours, theirs, deleted);
  await writeAtomically(join(git.root, CONFIG_FILE), bytes);
}
