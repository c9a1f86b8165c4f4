import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { CONFIG_FILE } from '../../config/schema.ts';
import type { Claim } from '../../journal/call.ts';
import { phaseIndexPath } from '../../plan/layout.ts';
import { parsePhaseIndex, readPhaseIndex } from '../../plan/phase-index.ts';
import { updateStep } from '../../plan/state.ts';
import { HarnessError } from '../../system/errors.ts';
import { readIfExists, remove, unlessMissing, writeAtomically } from '../../system/files.ts';
import { type Git, splitNul } from '../../system/git/git.ts';
import { diffTrees } from '../../system/git/trees.ts';
import { listSome } from '../../system/text.ts';
import { keepPermittedEdits } from './config-edits.ts';
import { laterPlanning } from './other-phases.ts';
import { copyPlan } from './plan-copy.ts';
import { readClaim } from './read-claim.ts';

export interface RestoreRequest {
  phase: string;
  step: number;
  /** The commit at which the call began. */
  head: string;
  /** The copy of the plan from before the call. */
  plan: string;
  /** Where to keep what is undone: it may have been a person's edit. */
  copies: string;
  /** Paths that a person has committed since. For these, HEAD's version is the one that stands. */
  committedByPerson: readonly string[];
  afterCrash: boolean;
}

/**
 * Puts the plan back as it was before the call, and returns the agent's claim. The claim never stays in
 * the index, so that neither a crash nor a later attempt can inherit it.
 */
export async function restorePlan(
  git: Git,
  request: RestoreRequest,
): Promise<{ claim: Claim; warnings: string[] }> {
  const { phase, step, plan, copies, committedByPerson } = request;
  let claim: Claim = { status: 'none' };
  const warnings: string[] = [];
  const undone: string[] = [];
  const edits = await diffTrees(git, plan, await copyPlan(git));
  const kept = await laterPlanning(git, request, edits);
  if (kept.length > 0)
    warnings.push(`These changes to other phases stay, and are not part of the step: ${listSome(kept)}`);
  const changes = edits.filter(({ path }) => !kept.includes(path));
  // Additions go first: one may stand where a file has to return.
  for (const { path, kind } of changes.toSorted(
    (a, b) => Number(b.kind === 'added') - Number(a.kind === 'added'),
  )) {
    const file = join(git.root, path);
    const before = kind === 'added' ? undefined : await readStored(git, plan, path);
    const after = kind === 'deleted' ? undefined : await readIfExists(file);
    let restored = before;
    let overstepped = true;
    if (before && path === phaseIndexPath(phase)) {
      ({ claim, overstepped } = readClaim(phase, step, before, after));
    } else if (before && path === CONFIG_FILE) {
      const deleted = ['diff', '--name-only', '-z', '--no-renames', '--diff-filter=D', request.head, '--'];
      const ruling = keepPermittedEdits(git.root, before, after, splitNul(await git.read(deleted)));
      ({ bytes: restored, overstepped } = ruling);
      warnings.push(...ruling.edits);
    }
    if (committedByPerson.includes(path)) {
      restored = await git.readFile('HEAD', path);
      if (isSameText(restored, after)) continue;
    }
    if (overstepped) undone.push(path);
    if (after) await writeAtomically(join(copies, path), after);
    await putBack(file, restored);
  }
  if (committedByPerson.includes(phaseIndexPath(phase))) await dropNewCompletions(git, phase, plan);
  if (undone.length > 0) {
    warnings.push(`Edits made during the call were undone in ${listSome(undone)}. Copies are in ${copies}`);
  }
  return { claim, warnings };
}

/** A person's `git commit -a` takes the agent's marks along, and they must not become history that way. */
async function dropNewCompletions(git: Git, phase: string, plan: string): Promise<void> {
  const { steps } = parsePhaseIndex(await readStored(git, plan, phaseIndexPath(phase)), phase);
  const unfinished = new Set(steps.filter(({ status }) => status !== 'completed').map(({ step }) => step));
  for (const { step, status } of (await readPhaseIndex(git.root, phase)).steps) {
    if (status === 'completed' && unfinished.has(step))
      await updateStep(git.root, phase, step, { status: 'pending' });
  }
}

/** git may have changed the line ends. */
function isSameText(a: Buffer | undefined, b: Buffer | undefined): boolean {
  const [first, second] = [a, b].map((bytes) => bytes?.toString('latin1').replaceAll('\r\n', '\n'));
  return first === second;
}

async function readStored(git: Git, plan: string, path: string): Promise<Buffer> {
  const bytes = await git.readFile(plan, path);
  if (bytes) return bytes;
  throw new HarnessError('environment', `git could not read its copy of ${path}.`, 'Run the command again.');
}

async function putBack(file: string, bytes: Buffer | undefined): Promise<void> {
  const stats = await unlessMissing(lstat(file));
  // The call may have left a link, a folder or a read-only file in its place.
  const inTheWay = stats && (!stats.isFile() || (stats.mode & 0o222) === 0);
  if (!bytes || inTheWay) await remove(file);
  if (bytes) await writeAtomically(file, bytes);
}
