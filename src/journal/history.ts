import { addTokens, NO_TOKENS, type Tokens } from './call.ts';
import { type Advice, type EndedCall, type Entry, tokensOf } from './events.ts';
import type { AttemptRecord, Evidence } from './evidence.ts';

/** A call that has ended, with the tree that it left. After a crash its folder is not known. */
export interface FinishedCall extends EndedCall {
  tree: string;
  folder?: string;
}

export interface VerifiedStep {
  summary: string;
  evidence: Evidence;
}

/** What the journal knows of a step that has begun and is not completed. */
export interface StepProgress {
  base: string;
  /** No run has ended cleanly since the step last started: it is running, or it crashed. */
  live: boolean;
  /** Calls that count toward the three. */
  calls: number;
  /** A call that ended, with no verdict on it yet. */
  unjudged?: FinishedCall;
  /** Its work is set aside or with a worker, and not in the checkout of the phase's branch. */
  elsewhere?: boolean;
  /** The files that got conflict markers when its work was put on a newer base. */
  conflicts?: string[];
  /** Those that no call has been told of. A deleted or a binary file conflicts with no marker to show it. */
  newConflicts?: string[];
  /** A call whose work waits for a waiver, or could not be verified or committed. It outlasts the run. */
  awaitsCommit?: FinishedCall;
  /** The verdict on the last call, if it was that the attempt failed. */
  refusal?: string;
  /** What the next prompt is told of the previous failure. */
  failure?: string;
  /** The tree as the last call left it. */
  keptTree?: string;
  /** The same, on the base and with the plan that the call had. */
  treeOfCall?: string;
  /** The work is verified and committed; only the bookkeeping is left. */
  committed?: VerifiedStep;
  /** Steps that a person marked completed, and that are pending while this step's records are committed. */
  heldClaims?: number[];
  advice?: Advice;
  attempts: AttemptRecord[];
  tokens: Tokens;
  warnings: string[];
}

/** An agent that hangs after its claim has often done the work, and verifying costs less than a call. */
export function earnsVerification({ claim, fault, exitCode }: EndedCall): boolean {
  return claim.status === 'completed' && (fault ? fault.kind === 'timeout' : exitCode === 0);
}

const ENDS_PENDING_COMMIT = new Set<Entry['type']>([
  'call-started',
  'call-lost',
  'attempt-failed',
  'step-reset',
]);

/** The state of a phase, folded from its events. Recovery and a live run read it alike. */
export class PhaseHistory {
  readonly unfinished = new Map<number, StepProgress>();
  /** A step was completed since the phase was last marked completed. */
  awaitsClosing = false;
  /** When a person did several steps at once, the first one's commit holds the work of all. This is its base. */
  readonly claimBases = new Map<number, string>();
  private readonly stepsOfThisRun = new Set<StepProgress>();

  apply(entry: Entry): void {
    if (entry.type === 'run-started') this.stepsOfThisRun.clear();
    else if (entry.type === 'run-ended') this.stepsOfThisRun.forEach(endWithRun);
    else if (entry.type === 'phase-completed') this.awaitsClosing = false;
    else if (entry.type === 'step-started') this.start(entry);
    else if (entry.type === 'step-completed') this.complete(entry.step);
    else if (entry.type === 'step-reset' && entry.discarded) this.unfinished.delete(entry.step);
    else if ('step' in entry && entry.step !== undefined) {
      const progress = this.unfinished.get(entry.step);
      if (progress) advance(progress, entry);
      if (progress && entry.type === 'claims-held')
        for (const claimed of entry.steps) this.claimBases.set(claimed, progress.base);
    }
  }

  private start({ step, base, how, worker }: Extract<Entry, { type: 'step-started' }>): void {
    const earlier = this.unfinished.get(step) ?? { calls: 0, attempts: [], tokens: NO_TOKENS, warnings: [] };
    const progress: StepProgress = { ...earlier, base, live: true, elsewhere: worker };
    this.stepsOfThisRun.add(progress);
    if (how === 'recovered') progress.unjudged ??= progress.awaitsCommit;
    else startCountAgain(progress);
    this.unfinished.set(step, progress);
  }

  private complete(step: number): void {
    this.unfinished.delete(step);
    this.claimBases.delete(step);
    this.awaitsClosing = true;
  }
}

function advance(progress: StepProgress, entry: Entry): void {
  const amendAttempt = (fields: Partial<AttemptRecord>): void => {
    Object.assign(progress.attempts.at(-1) ?? {}, fields);
  };
  progress.tokens = addTokens(progress.tokens, tokensOf(entry));
  if (ENDS_PENDING_COMMIT.has(entry.type)) progress.awaitsCommit = undefined;
  switch (entry.type) {
    case 'warning':
      if (!progress.warnings.includes(entry.message)) progress.warnings.push(entry.message);
      break;
    case 'call-started':
      Object.assign(progress, { calls: entry.attempt, unjudged: undefined, refusal: undefined });
      Object.assign(progress, { keptTree: undefined, newConflicts: undefined });
      progress.attempts.push({
        attempt: entry.attempt,
        outcome: 'unfinished',
        agent: entry.agent,
        startedAt: entry.at,
      });
      break;
    case 'call-ended':
      Object.assign(progress, { unjudged: { ...entry.call, tree: entry.tree }, keptTree: entry.tree });
      progress.treeOfCall = entry.tree;
      amendAttempt({
        durationMs: entry.durationMs,
        tokens: entry.call.tokens,
        cause: entry.call.fault?.message,
      });
      break;
    case 'call-lost':
      Object.assign(progress, { unjudged: undefined, keptTree: entry.tree });
      amendAttempt({ cause: 'The call was lost in a crash.' });
      break;
    case 'call-refunded':
      Object.assign(progress, { calls: progress.calls - 1, unjudged: undefined });
      if (!progress.attempts.at(-1)?.tokens?.input) progress.attempts.pop();
      break;
    case 'attempt-failed':
      if (progress.unjudged) amendAttempt({ outcome: 'failed', cause: entry.cause });
      Object.assign(progress, { unjudged: undefined, refusal: entry.cause, failure: entry.cause });
      break;
    case 'attempt-cut-short':
      progress.unjudged = undefined;
      progress.failure ??= `The last call was cut short by a fault of the service, not by its work: ${entry.cause}`;
      break;
    case 'work-set-aside':
    case 'work-restoring':
      progress.elsewhere = entry.type === 'work-set-aside';
      break;
    case 'work-restored': {
      const { base, tree } = entry;
      const conflicts = [...new Set([...(progress.conflicts ?? []), ...entry.conflicts])];
      progress.newConflicts = [...(progress.newConflicts ?? []), ...entry.conflicts];
      const [unjudged, awaitsCommit] = [progress.unjudged, progress.awaitsCommit].map(
        (call) => call && { ...call, tree },
      );
      Object.assign(progress, { base, keptTree: tree, conflicts, unjudged, awaitsCommit });
      break;
    }
    case 'claims-held':
      progress.heldClaims = [...(progress.heldClaims ?? []), ...entry.steps];
      break;
    case 'advised':
      progress.advice = entry.advice;
      break;
    case 'commit-pending': {
      const call = progress.unjudged ?? progress.awaitsCommit;
      const awaitsCommit = call && { ...call, tree: entry.tree };
      Object.assign(progress, {
        awaitsCommit,
        unjudged: progress.unjudged && awaitsCommit,
        keptTree: entry.tree,
        committed: undefined,
      });
      break;
    }
    case 'work-committed':
      progress.committed = { summary: entry.summary, evidence: entry.evidence };
      break;
    case 'step-stopped':
      if (entry.requested) progress.awaitsCommit = progress.unjudged;
      if (entry.status === 'blocked' && progress.unjudged)
        amendAttempt({ outcome: 'blocked', cause: entry.reason });
      endCleanly(progress);
      break;
    case 'step-reset':
      progress.committed = undefined;
      endCleanly(progress);
      break;
    default:
  }
}

/** Ctrl+C or a fault of the machine is no verdict on finished work, so the next run needs no new call. */
function endWithRun(progress: StepProgress): void {
  const { unjudged, committed } = progress;
  if (unjudged && !committed && earnsVerification(unjudged)) progress.awaitsCommit = unjudged;
  endCleanly(progress);
}

function endCleanly(progress: StepProgress): void {
  progress.live = false;
  startCountAgain(progress);
}

/** No claim is carried over either. */
function startCountAgain(progress: StepProgress): void {
  Object.assign(progress, { calls: 0, unjudged: undefined, refusal: undefined, advice: undefined });
}
