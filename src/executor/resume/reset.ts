import type { Listener } from '../../journal/events.ts';
import { asArgument } from '../../plan/command-line.ts';
import { readPhaseIndex, type Step } from '../../plan/phase-index.ts';
import { type Fields, updatePhase, updateStep } from '../../plan/state.ts';
import { changedPaths, snapshotWork } from '../../plan/work-tree.ts';
import { readPhaseState } from '../../state/phase-state.ts';
import { timestamp } from '../../system/clock.ts';
import { HarnessError } from '../../system/errors.ts';
import type { Git } from '../../system/git/git.ts';
import { revertFiles } from '../../system/git/revert.ts';
import { resetIndex } from '../../system/git/trees.ts';
import { deleteRefs, saveCheckpoint } from '../git/checkpoints.ts';
import { undoWorkCommit, workCommitAtHead } from '../git/commits.ts';
import { keptWorkRef, restoreKeptWork } from '../kept-work.ts';
import { isStopped, stepsLeft } from '../next-step.ts';
import type { PhaseContext } from '../run.ts';
import { mirrorOutcome, NO_OUTCOME } from '../step/state.ts';
import { type StoppedPhase, withStoppedPhase } from './stopped-phase.ts';

export interface ResetOptions {
  step?: number;
  discard?: boolean;
}

export interface ResetResult {
  ok: true;
  phase: string;
  step: number;
  name: string;
  was: Step['status'];
  /** What --discard removed, and the ref that holds it. */
  discarded?: { files: string[]; savedAs: string };
  next?: string;
}

/** `harness reset`: makes a step pending again, and with `discard` puts the tree back to its base. */
export async function resetStep(
  here: Git,
  typed: string,
  options: ResetOptions,
  listener: Listener,
): Promise<ResetResult> {
  const result = await withStoppedPhase(here, typed, { command: 'reset', listener }, async (context) => {
    const { phase, journal } = context;
    const step = await chooseStep(context, options);
    const discarded = options.discard ? await discardWork(context, step) : undefined;
    await makePending(context, step, options.discard ? { started_at: undefined } : {});
    journal.record({
      type: 'step-reset',
      step: step.step,
      discarded: options.discard === true,
      savedAs: discarded?.savedAs,
    });
    await bringWorkBack(context, step.step);
    return { ok: true, phase, step: step.step, name: step.name, was: step.status, discarded } as const;
  });
  return { ...result, next: (await readPhaseState(here, result.phase)).next };
}

export async function makePending(context: PhaseContext, { step }: Step, fields: Fields): Promise<void> {
  const { git, phase } = context;
  await mirrorOutcome(context, 'pending', timestamp());
  await updatePhase(git.root, phase, { completed_at: undefined });
  await updateStep(git.root, phase, step, { status: 'pending', ...NO_OUTCOME, ...fields });
}

/** Work that was set aside returns now if the checkout is free for it, and otherwise when its step starts. */
export async function bringWorkBack(context: StoppedPhase, step: number): Promise<void> {
  const { git, phase, branch, journal, isTemporary } = context;
  if (isTemporary || (await git.branch()) !== branch || !(await git.resolve(keptWorkRef(phase, step))))
    return;
  const left = await stepsLeft(git, phase, journal.history);
  if (left.some((other) => other.step.step !== step && (other.isInCheckout || other.isClaim))) return;
  const conflicts = await restoreKeptWork(context, step);
  if (conflicts.length === 0) return;
  const message = `Its work conflicts with later steps in ${conflicts.join(', ')}. The agent is asked to resolve that.`;
  journal.record({ type: 'warning', step, message });
}

async function chooseStep({ git, phase, journal }: PhaseContext, options: ResetOptions): Promise<Step> {
  const { steps } = await readPhaseIndex(git.root, phase);
  const left = await stepsLeft(git, phase, journal.history);
  const isGraph = steps.some(({ depends_on }) => depends_on);
  const current = (left.find(({ step }) => isGraph && isStopped(step)) ?? left[0])?.step;
  const step = options.step === undefined ? current : steps.find((other) => other.step === options.step);
  if (!step) {
    const problem = options.step === undefined ? 'has no unfinished step' : `has no step ${options.step}`;
    throw new HarnessError(
      'usage',
      `The phase ${phase} ${problem}.`,
      `Choose one with --step; \`harness status ${asArgument(phase)}\` lists them.`,
    );
  }
  const hasWork = step.step === left[0]?.step.step || journal.history.unfinished.get(step.step)?.elsewhere;
  if (options.discard && (!hasWork || !step.started_at)) {
    throw new HarnessError(
      'usage',
      `Step ${step.step} is not the step in progress, so it has no uncommitted work to discard.`,
      'Leave out --discard. To undo a completed step, use `git revert` on its commit.',
    );
  }
  return step;
}

/** Commits that a person made are theirs, so the base is HEAD. Edits of the plan stay too. */
async function discardWork(
  { git, phase, branch, journal }: PhaseContext,
  step: Step,
): Promise<ResetResult['discarded']> {
  // Outside the runs' own refs, so that pruning never takes it.
  const savedAs = `refs/harness/${phase}/discarded/step${step.step}-${journal.id}`;
  const kept = await git.resolve(keptWorkRef(phase, step.step));
  if (kept) {
    await git.run(['update-ref', savedAs, kept]);
    await deleteRefs(git, [keptWorkRef(phase, step.step)]);
    return { files: await changedPaths(git, `${kept}^`, kept), savedAs };
  }
  if (journal.history.unfinished.get(step.step)?.elsewhere) return undefined;
  const snapshot = await snapshotWork(git);
  const base = (await workCommitAtHead(git, phase, step)) ? `${snapshot.head}^` : snapshot.head;
  const files = (await changedPaths(git, base, snapshot.tree)).filter((path) => !path.startsWith('phases/'));
  if (!base || files.length === 0) return undefined;
  await saveCheckpoint(git, savedAs, snapshot);
  await undoWorkCommit({ git, phase, branch }, step);
  await resetIndex(git, 'HEAD');
  await revertFiles(git, 'HEAD', files);
  return { files, savedAs };
}
