import type { Consultant } from '../../delivery/consult.ts';
import { portableText } from '../../journal/portable.ts';
import type { Verification } from '../../journal/verification.ts';
import { isStepWork } from '../../plan/layout.ts';
import { readPhaseIndex } from '../../plan/phase-index.ts';
import type { WaiverRequest } from '../../plan/waiver-schema.ts';
import { changedPaths, snapshotWork } from '../../plan/work-tree.ts';
import { describeRequests } from '../../state/waiver-requests.ts';
import { type Change, diffTrees, dirtySubmodules } from '../../system/git/trees.ts';
import { throwIfInterrupted } from '../../system/interruption.ts';
import { listSome, oneLine } from '../../system/text.ts';
import { isLastToBuild } from '../../verify/affected.ts';
import { describeFailure } from '../../verify/failure-text.ts';
import { verify } from '../../verify/verify.ts';
import { currentConfig } from '../call/config-edits.ts';
import type { ProofResult } from '../decision.ts';
import { commitWork, undoWorkCommit } from '../git/commits.ts';
import type { ActiveStep } from '../step/active-step.ts';
import { findOmissions, gatherEvidence } from './evidence.ts';
import { maskRecords } from './records.ts';
import { neededRequests, provisionally, withoutGranted } from './requests.ts';
import { reviewWork } from './reviews.ts';
import { scopeProblem } from './scope.ts';

export interface ClaimedWork {
  summary: string;
  /** The work tree, if it has just been read. */
  tree?: string;
  requests?: readonly WaiverRequest[];
  /** The call that made the claim. Absent for a person's own work, which no model reviews. */
  call?: { folder?: string; reviewer?: Consultant };
}

/** The tree changed under the verification, so it proved nothing about what would be committed. */
type TreeChanged = { kind: 'changed'; during: string; paths: string[] };

const LONGEST_SUMMARY = 2000;

/** Verifies the tree and commits it. The tree that is committed is the tree that was verified. */
export async function prove(started: ActiveStep, claimed: ClaimedWork): Promise<ProofResult> {
  const { git, step, log } = started;
  const config = await currentConfig(git.root, started.config);
  const active = { ...started, config };
  const work = {
    ...claimed,
    summary: oneLine(portableText(claimed.summary, git.root), LONGEST_SUMMARY) || step.name,
  };
  const tryOnce = async (tree: string): Promise<ProofResult | TreeChanged> => {
    const result = await verifyAndCommit(active, work, tree);
    if (result.kind === 'completed')
      log.record({ type: 'work-committed', summary: result.summary, evidence: result.evidence });
    else if (result.kind !== 'halted') await undoWorkCommit(active, step);
    return result;
  };

  const first = await tryOnce(claimed.tree ?? (await snapshotWork(git)).tree);
  if (first.kind !== 'changed') return first;
  log.warn(`Files changed ${first.during}, so the step is verified once more: ${listSome(first.paths)}`);
  const second = await tryOnce((await snapshotWork(git)).tree);
  if (second.kind !== 'changed') return second;
  const cause =
    `Files changed again ${second.during}, so what would be committed is not what was verified: ${listSome(second.paths, 30)}\n` +
    'Make whatever writes them give the same result each time, or have git ignore them.';
  return { kind: 'failed', cause };
}

async function verifyAndCommit(
  active: ActiveStep,
  { summary, call, requests = [] }: ClaimedWork,
  tree: string,
): Promise<ProofResult | TreeChanged> {
  const { git, phase, step, base, log } = active;
  throwIfInterrupted();
  const touched = await diffTrees(git, base, tree);
  const changes = touched.filter(({ path }) => isStepWork(path));
  const cause = await scopeProblem(active, tree, changes, call !== undefined);
  if (cause) return { kind: 'failed', cause };
  const logDir = call?.folder ?? (await log.folder('verification'));
  let asked = withoutGranted(requests, step);
  let verification = await runChecks(active, { tree, changes, logDir }, asked);
  if (verification.requests) {
    // A check may ask for a waiver itself. To defer that request too, verify again with it as a waiver.
    const raised = verification.requests.map(({ reason = 'A person must accept this.', ...rest }) => ({
      ...rest,
      reason,
    }));
    asked = active.config.requests === 'defer' ? [...asked, ...raised] : raised;
    if (active.config.requests === 'defer')
      verification = await runChecks(active, { tree, changes, logDir }, asked);
  }
  if (verification.fault)
    return { kind: 'halted', cause: verification.fault.message, remedy: verification.fault.remedy };
  if (!verification.ok && !verification.requests)
    return { kind: 'failed', cause: describeFailure(verification) };
  const needed = await neededRequests(git, tree, asked, verification);
  if (!verification.ok) return { kind: 'blocked', reason: describeRequests(needed), requests: needed };
  if (needed.length > 0) log.warn(`The step is provisional. ${describeRequests(needed)}`);

  await maskRecords(git.root, phase, step.step);
  const now = await snapshotWork(git);
  const paths = (await changedPaths(git, tree, now.tree)).filter(isStepWork);
  if (paths.length > 0) return { kind: 'changed', during: 'during verification', paths };

  const review = call?.reviewer && (await reviewWork(active, call.reviewer, { tree, verification, logDir }));
  if (review && review.kind !== 'approved') return review;

  const commit = await commitWork(active, { step, summary, base, tree }, now).catch(
    async (error: unknown) => {
      // A hook may have formatted files before the failure.
      const left = await snapshotWork(git).catch(() => undefined);
      if (call)
        log.record({ type: 'commit-pending', tree: left?.branch === active.branch ? left.tree : tree });
      throw error;
    },
  );
  if (commit.kind === 'refused')
    return { kind: 'failed', cause: `A git hook refused the commit:\n${commit.output}` };
  if (commit.kind === 'changed')
    return { ...commit, during: 'during the commit, through a git hook or a person' };
  if (call) for (const omission of await findOmissions(active, touched)) log.warn(omission);
  const evidence = await gatherEvidence(active, verification, {
    agent: call && log.progress.attempts.at(-1)?.agent,
    review: review?.record,
    provisional: needed.length > 0 ? needed : undefined,
  });
  return { kind: 'completed', summary, evidence };
}

async function runChecks(
  { git, config, phase, step, base, file, log }: ActiveStep,
  { tree, changes, logDir }: { tree: string; changes: Change[]; logDir: string },
  requests: readonly WaiverRequest[],
): Promise<Verification> {
  const submodules = await dirtySubmodules(git);
  if (submodules.length > 0) log.warn(`Edits inside a submodule are not committed: ${listSome(submodules)}`);
  const defers = config.requests === 'defer';
  return verify({
    git,
    config,
    base,
    tree,
    changes,
    validation: submodules.length > 0 ? 'full' : step.validation,
    allow: [...step.allow, ...(step.granted ?? []), ...(defers ? provisionally(requests) : [])],
    requests: defers ? [] : requests,
    isStep: true,
    isLastStep:
      config.testScope === 'affected' &&
      isLastToBuild((await readPhaseIndex(git.root, phase)).steps, step.step),
    acceptance: file?.acceptance,
    logDir,
    onProgress: (progress) => log.record(progress),
  });
}
