import { join } from 'node:path';
import * as z from 'zod';
import type { Claim } from '../../journal/call.ts';
import { AGENTS_FILE } from '../../plan/layout.ts';
import { changedPaths, type Snapshot, snapshotWork } from '../../plan/work-tree.ts';
import { workTreeId } from '../../state/work-tree-lock.ts';
import type { Git } from '../../system/git/git.ts';
import { readHeadMoves, refOf, restoreHead } from '../../system/git/refs.ts';
import { revertFiles } from '../../system/git/revert.ts';
import { deleteRefs, listRefs, saveCheckpoint } from '../git/checkpoints.ts';
import { blockOnHiddenEdits, readHiddenFiles } from './hidden-files.ts';
import { copyPlan, isProtected } from './plan-copy.ts';
import { restorePlan } from './restore-plan.ts';

const openCallSchema = z.object({
  version: z.literal(1),
  phase: z.string(),
  step: z.number(),
  name: z.string(),
  attempt: z.number(),
  branch: z.string(),
  head: z.string(),
  stash: z.string().optional(),
  /** The length of HEAD's reflog. */
  headMoves: z.number().optional(),
  hidden: z.record(z.string(), z.string()),
  /** The prefix of the attempt's checkpoints. */
  refs: z.string(),
  /** The attempt's folder, relative to the state folder. */
  folder: z.string(),
});

/**
 * A call whose edits have not been checked. It is kept as a ref, whose tree is the plan from before the
 * call, so that a crash can be recovered from even if the journal is gone.
 */
export type OpenCall = z.output<typeof openCallSchema>;

export interface CallEdits {
  claim: Claim;
  warnings: string[];
  /** The work tree afterwards. */
  tree: string;
}

/** In a sandbox the agent cannot write to .git. After a crash, a person has had the work tree since. */
type CallSeen = 'sandboxed' | 'unconfined' | 'after-crash';

export async function openCall(git: Git, call: OpenCall, snapshot: Snapshot): Promise<void> {
  const [head, tree] = await Promise.all([
    saveCheckpoint(git, `${call.refs}/before`, snapshot),
    copyPlan(git),
  ]);
  await saveCheckpoint(git, markerRef(git, call.phase), { tree, head }, JSON.stringify(call));
}

/**
 * Undoes what the call had no right to do, and takes its claim. It can be repeated after a crash.
 * Undefined if a person has left the branch: the call then stays open until they are back.
 */
export async function checkCallEdits(
  git: Git,
  call: OpenCall,
  seen: CallSeen,
): Promise<CallEdits | undefined> {
  const [head, branch, hidden] = await Promise.all([git.head(), git.branch(), readHiddenFiles(git)]);
  const moved = head !== call.head || branch !== call.branch;
  const byPerson = moved ? await changedByPerson(git, call, branch, seen) : undefined;
  if (byPerson && branch !== call.branch) return undefined;

  let { claim, warnings } = await restorePlan(git, {
    ...call,
    plan: markerRef(git, call.phase),
    copies: join(git.stateDir, call.folder, 'as-left'),
    committedByPerson: byPerson ?? [],
    afterCrash: seen === 'after-crash',
  });
  if (moved && !byPerson) {
    const { warning, voided } = await undoHeadMoves(git, call);
    warnings.push(warning);
    if (voided) claim = { status: 'void', text: `${warning}. Do not commit, reset or switch branch.` };
  }
  const [snapshot, stashed] = await Promise.all([snapshotWork(git), keepStash(git, call)]);
  const after = await saveCheckpoint(git, `${call.refs}/after`, snapshot);
  const changed = await changedPaths(git, `${markerRef(git, call.phase)}^`, after);
  if (stashed) warnings.push(stashed);
  if (changed.includes(AGENTS_FILE)) warnings.push(`${AGENTS_FILE} was edited during the call.`);
  return { claim: blockOnHiddenEdits(call.hidden, hidden) ?? claim, warnings, tree: snapshot.tree };
}

/** Undefined if the agent moved HEAD. Else the paths that a person has committed: none if they switched branch. */
async function changedByPerson(
  git: Git,
  call: OpenCall,
  branch: string | undefined,
  seen: CallSeen,
): Promise<string[] | undefined> {
  const all = await readHeadMoves(git);
  const moves = all.slice(0, Math.max(1, all.length - (call.headMoves ?? all.length)));
  if (branch !== call.branch) return moves.find(({ isSwitch }) => isSwitch)?.byAgent ? undefined : [];
  const paths = await changedPaths(git, call.head, 'HEAD');
  if (seen !== 'unconfined') return moves[0]?.byAgent ? undefined : paths;
  // Such an agent can commit under any name, so a commit that changes the plan is never taken as a person's.
  return moves.some(({ byAgent }) => byAgent) || paths.some(isProtected) ? undefined : paths;
}

/**
 * Undoes the commits and branch switches of a call, so that only verified work lands on the branch.
 * `voided` is set when the tree no longer builds on the step's own, and was put back too.
 */
async function undoHeadMoves(
  git: Git,
  { branch, head, refs }: OpenCall,
): Promise<{ warning: string; voided: boolean }> {
  const now = await snapshotWork(git);
  const saved = `${refs}/as-left`;
  await saveCheckpoint(git, saved, now);
  const tip = await git.resolve(refOf(branch));
  if (tip && tip !== head && tip !== now.head) await git.run(['update-ref', `${refs}/branch-as-left`, tip]);

  const buildsOnStep = now.head !== undefined && (await git.isAncestor(head, now.head));
  if (!buildsOnStep)
    await revertFiles(git, `${refs}/before`, await changedPaths(git, `${refs}/before`, now.tree));
  await restoreHead(git, { branch, head });

  const move = now.branch === branch ? `The branch ${branch} was moved` : `HEAD left the branch ${branch}`;
  const work = buildsOnStep
    ? 'the work stays in the tree'
    : 'so is the tree, since HEAD had left the history of the step';
  return {
    warning: `${move} during the call. It is put back, and ${work}. What the call left is saved as ${saved}`,
    voided: !buildsOnStep,
  };
}

/** Returns the warning, if the call made a stash. */
async function keepStash(git: Git, call: OpenCall): Promise<string | undefined> {
  const stash = await git.resolve('refs/stash');
  if (!stash || stash === call.stash) return undefined;
  await git.run(['update-ref', `${call.refs}/stash`, stash]);
  return `Work was stashed during the call, and is not part of the step. \`git stash apply ${stash}\` brings it back.`;
}

export async function closeCall(git: Git, call: OpenCall): Promise<void> {
  await deleteRefs(git, [markerRef(git, call.phase)]);
}

/** The calls that runs in this work tree left open when they died. */
export async function findOpenCalls(git: Git): Promise<OpenCall[]> {
  const refs = await listRefs(git, markerRef(git, '*'));
  return Promise.all(
    refs.map(async (ref) => {
      const message = await git.read(['log', '-1', '--format=%B', ref, '--']);
      return openCallSchema.parse(JSON.parse(message));
    }),
  );
}

function markerRef(git: Git, phase: string): string {
  return `refs/harness/${phase}/open-call-${workTreeId(git)}`;
}
