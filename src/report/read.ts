import type { Entry } from '../journal/events.ts';
import { PhaseHistory } from '../journal/history.ts';
import { portableText } from '../journal/portable.ts';
import { listRuns, readEntries } from '../journal/runs.ts';
import type { Permission } from '../plan/permissions.ts';
import type { PlannedStep } from '../plan/phase-plan.ts';
import type { Spec } from '../plan/spec.ts';
import { type PlanApproval, readApproval } from '../state/approval.ts';
import { type Acceptance, judgeCriteria, type PhaseFacts, readPhaseFacts } from '../state/criteria.ts';
import type { EvidenceStatus } from '../state/evidence/judge.ts';
import { needsOf } from '../state/next-action.ts';
import type { PhaseState } from '../state/phase-state.ts';
import { withScratchFolder } from '../system/files.ts';
import { Git } from '../system/git/git.ts';
import { type Attempt, attemptsInJournal, withEvidence } from './attempts.ts';
import { type FileDiff, readDiff } from './diff.ts';

const MOST_DIFF_LINES = 20_000;

/** All that the report says about one phase, as plain data. */
export interface PhaseReport extends Pick<
  PhaseState,
  'phase' | 'live' | 'needs' | 'next' | 'lastRun' | 'review'
> {
  /** The branch that was read. */
  branch?: string;
  place: PhaseState['place']['kind'];
  spec?: Spec;
  approval: PlanApproval;
  steps: StepReport[];
  acceptance: Acceptance;
}

export interface StepReport {
  plan: PlannedStep;
  state: PlannedStep['status'] | 'running' | 'claimed';
  /** Present for a completed step. */
  proof?: EvidenceStatus;
  attempts: Attempt[];
  /** What it committed or, if it stopped, the work that is kept. `files` is absent if this clone lacks either end. */
  changes?: { from: string; to: string; files?: FileDiff[] };
  /** The permissions that nobody has approved yet. */
  ungranted: Permission[];
}

/** It only reads. The journal and the approvals are those of `git`, which all its work trees share. */
export async function readPhaseReport(git: Git, state: PhaseState, withDiffs = true): Promise<PhaseReport> {
  // The plan, the evidence and the review are read where the phase's work is.
  const { place, branch } = state;
  const read = (files: Git): Promise<PhaseReport> => readFrom(files, git, state, withDiffs);
  if (place.kind === 'branch')
    return withScratchFolder(async (folder) => read(await copyPlanFiles(git, branch, folder)));
  return read(place.kind === 'here' ? git : await Git.open(place.path));
}

async function readFrom(files: Git, git: Git, state: PhaseState, withDiffs: boolean): Promise<PhaseReport> {
  const { phase, place, live, lastRun } = state;
  const [entries, facts, approval, branch] = await Promise.all([
    readJournal(git, phase),
    readPhaseFacts(files, phase),
    readApproval(files.root, phase),
    files.branch(),
  ]);
  // The report is passed around, so it names no path of this machine.
  const portable = (text: string): string => portableText(text, files.root);
  const running = lastRun?.runningSteps ?? [];
  const attempts = attemptsInJournal(entries, live);
  const steps = facts.plan.steps.map((plan) => {
    const known = {
      plan,
      proof: facts.evidenceByStep.get(plan.step),
      attempts: attempts.get(plan.step) ?? [],
    };
    const ungranted = state.ungranted.get(plan.step) ?? [];
    return filledIn(
      { ...known, state: running.includes(plan.step) ? 'running' : stateOf(known), ungranted },
      portable,
    );
  });
  if (withDiffs) await addChanges(git, steps, entries);
  const { review } = facts;
  // Of a phase that is not checked out here, only the report has read the review.
  const needs = needsOf({ ...state, review: state.status === 'completed' ? review : undefined }).map(
    (need) => ({
      ...need,
      detail: need.detail && portable(need.detail),
      command: portable(need.command),
    }),
  );
  const next = state.next && portable(state.next);
  const acceptance = judgeCriteria(withoutClaims(facts, running));
  const { spec } = facts.plan;
  return {
    phase,
    branch,
    place: place.kind,
    live,
    spec,
    approval,
    steps,
    needs,
    next,
    lastRun,
    acceptance,
    review,
  };
}

/** Both ends are fixed, and a live run reads them again every few seconds. */
const knownDiffs = new Map<string, FileDiff[] | undefined>();

async function addChanges(git: Git, steps: readonly StepReport[], entries: readonly Entry[]): Promise<void> {
  const history = new PhaseHistory();
  for (const entry of entries) history.apply(entry);
  let room = MOST_DIFF_LINES;
  for (const step of steps.toReversed()) {
    const evidence = step.proof?.evidence;
    const kept = step.state === 'completed' ? undefined : history.unfinished.get(step.plan.step);
    const [from, to] = evidence ? [evidence.base, evidence.commit] : [kept?.base, kept?.keptTree];
    if (!from || !to) continue;
    const key = `${from}..${to}`;
    const marked = evidence?.coverage?.files.map(({ file }) => file);
    if (!knownDiffs.has(key)) knownDiffs.set(key, await readDiff(git, from, to, marked));
    const files = knownDiffs.get(key)?.map((file): FileDiff => {
      room -= file.lines.length;
      return room >= 0 || file.lines.length === 0 ? file : { ...file, lines: [], omitted: 'too-long' };
    });
    if (evidence || files?.length) step.changes = { from, to, files };
  }
}

async function readJournal({ stateDir }: Git, phase: string): Promise<Entry[]> {
  return (await Promise.all((await listRuns(stateDir, phase)).map(readEntries))).flat();
}

/** The index alone would not do: after a crash in a call, it holds what the agent claims. */
function stateOf({
  plan,
  proof,
  attempts,
}: Pick<StepReport, 'plan' | 'proof' | 'attempts'>): StepReport['state'] {
  const unproved = proof?.state === 'no-evidence' && plan.commit === undefined;
  return unproved && attempts.at(-1)?.outcome === 'unfinished' ? 'claimed' : plan.status;
}

/** What the index says of a running step is the agent's word, and decides nothing yet. */
function withoutClaims(facts: PhaseFacts, running: readonly number[]): PhaseFacts {
  const steps = facts.plan.steps.map((step): PlannedStep =>
    running.includes(step.step) ? { ...step, status: 'pending' } : step,
  );
  const evidenceByStep = new Map([...facts.evidenceByStep].filter(([step]) => !running.includes(step)));
  return { ...facts, plan: { ...facts.plan, steps }, evidenceByStep };
}

function filledIn(step: StepReport, portable: (text: string) => string): StepReport {
  const proof = step.state === 'completed' ? step.proof : undefined;
  const attempts = withEvidence(step.attempts, proof?.evidence).map((attempt) => ({
    ...attempt,
    callMs: attempt.callMs ?? timeSoFar(attempt),
    cause: attempt.cause && portable(attempt.cause),
    activity: attempt.activity && portable(attempt.activity),
  }));
  return { ...step, proof, attempts };
}

/** The bar of a call that is under way grows with it. */
function timeSoFar({ number, outcome, startedAt }: Attempt): number | undefined {
  return outcome === 'running' && number !== undefined
    ? Math.max(0, Date.now() - Date.parse(startedAt))
    : undefined;
}

/** A clone that borrows the objects and checks out no code. It runs no hook, and leaves the repository as it is. */
async function copyPlanFiles(here: Git, branch: string, folder: string): Promise<Git> {
  const lightly = ['--quiet', '--shared', '--no-checkout', '--single-branch', '--no-tags', '--template='];
  await here.run(['clone', ...lightly, `--branch=${branch}`, '--', here.commonDir, folder]);
  const copy = await Git.open(folder);
  await copy.run(['sparse-checkout', 'set', '--no-cone', '/phases/', '/docs/phase/']);
  await copy.run(['read-tree', '-mu', 'HEAD']);
  return copy;
}
