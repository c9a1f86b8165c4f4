import type { StepStart } from '../../journal/events.ts';
import type { StepProgress } from '../../journal/history.ts';
import { isStepWork, phaseIndexPath, stepFilePath } from '../../plan/layout.ts';
import type { Step } from '../../plan/phase-index.ts';
import { changedPaths, changesBetween, snapshotWork, uncommittedWork } from '../../plan/work-tree.ts';
import { readStatus } from '../../system/git/trees.ts';
import { requireHead, workCommitAtHead } from '../git/commits.ts';
import type { PhaseContext } from '../run.ts';

/** What the plan, the journal and git say of a step that is about to start. */
export interface StartFacts {
  step: Pick<Step, 'started_at' | 'summary'>;
  head: string;
  progress?: Readonly<StepProgress>;
  /** HEAD holds the step's verified commit or, if it has none yet, its base. */
  isOnBranch: boolean;
  /** The work tree, if it is no longer as the call that awaits a verdict left it. */
  changedTree?: string;
  /** The work tree and its base, if it still holds finished work that could not be verified or committed. */
  pendingCommit?: { tree: string; base: string };
  /** HEAD, if it is this step's work commit. */
  workCommit?: { base: string; summary: string };
  /** Where the work began, if a person did it. */
  baseByHand?: string;
}

export interface StartDecision {
  how: StepStart;
  base: string;
  /** What a claim says of the work. */
  summary?: string;
  /** What the journal holds that is no longer true. */
  correction?:
    | { type: 'step-reset' }
    | { type: 'call-lost'; attempt: number; tree: string }
    | { type: 'commit-pending'; tree: string };
}

/** Decides where a step carries on from, and what its changes are measured against. */
export function decideStart(facts: StartFacts): StartDecision {
  const { step, head, progress, isOnBranch, changedTree, workCommit, baseByHand } = facts;
  if (progress?.committed) {
    if (isOnBranch) return { how: 'recovered', base: progress.base };
    // A person has rewritten or dropped the commit that the evidence names.
    return { ...decideStart({ ...facts, progress: undefined }), correction: { type: 'step-reset' } };
  }
  if (facts.pendingCommit && !baseByHand) {
    const { tree, base } = facts.pendingCommit;
    return { how: 'recovered', base, correction: { type: 'commit-pending', tree } };
  }
  const crashed = progress?.live && isOnBranch ? progress : undefined;
  if (crashed?.unjudged && !baseByHand) {
    if (!changedTree) return { how: 'recovered', base: crashed.base };
    // The claim was made for other work than is here now.
    const correction = { type: 'call-lost', attempt: crashed.calls, tree: changedTree } as const;
    return { ...decideStart({ ...facts, progress: { ...crashed, unjudged: undefined } }), correction };
  }
  // A run that died just after committing the work: it is verified again, and not committed twice.
  if (workCommit) return { how: 'claim', ...workCommit };
  if (baseByHand) return { how: 'claim', base: crashed?.base ?? baseByHand, summary: step.summary };
  if (crashed) return { how: 'recovered', base: crashed.base };
  return { how: step.started_at ? 'resumed' : 'fresh', base: head };
}

export async function readStartFacts(
  context: PhaseContext,
  step: Step,
  byHand: boolean,
): Promise<StartFacts> {
  const { git, phase, journal } = context;
  const progress = journal.history.unfinished.get(step.step);
  const [head, workCommit] = await Promise.all([requireHead(git), workCommitAtHead(git, phase, step)]);
  const known = progress?.committed?.evidence.commit ?? progress?.base;
  const isOnBranch = known !== undefined && (await git.isAncestor(known, head));
  const baseByHand = byHand ? await findBaseByHand(context, step, head) : undefined;
  const facts = { step, head, progress, isOnBranch, workCommit, baseByHand };
  if (!isOnBranch || !(progress?.unjudged ?? progress?.awaitsCommit)) return facts;
  const { tree, paths } = await snapshotWork(git);
  const changed = await changedPaths(git, progress.keptTree, tree);
  // Work that was done for another goal needs a new call.
  if ((await changedPaths(git, progress.treeOfCall, tree)).includes(stepFilePath(phase, step.step)))
    return { ...facts, changedTree: tree };
  if (progress.awaitsCommit) {
    // Fixing a hook may take edits and commits of other files, and the base moves past such commits.
    const work = await changesBetween(git, progress.base, progress.awaitsCommit.tree);
    const own = new Set(work.map(({ path }) => path));
    const base = paths.some((path) => own.has(path)) && !workCommit ? head : progress.base;
    if (!changed.some((path) => own.has(path))) return { ...facts, pendingCommit: { tree, base } };
  }
  return changed.some(isStepWork) ? { ...facts, changedTree: tree } : facts;
}

/** With nothing uncommitted, the person committed the work: it began where the index last changed. */
async function findBaseByHand(
  { git, phase, journal }: PhaseContext,
  step: Step,
  head: string,
): Promise<string> {
  if (uncommittedWork(git.root, await readStatus(git)).some(isStepWork)) return head;
  const lastChange = ['log', '-1', '--format=%H', '--', `:(literal)${phaseIndexPath(phase)}`];
  return journal.history.claimBases.get(step.step) ?? ((await git.run(lastChange)).trim() || head);
}
