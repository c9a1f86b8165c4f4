import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_FILE } from '../config/schema.ts';
import { missingGrants } from '../guard/approvals/permissions.ts';
import { type Request, waitingRequests } from '../guard/approvals/requests.ts';
import { findClaims } from '../plan/claims.ts';
import { asArgument } from '../plan/command-line.ts';
import { dependencyReader } from '../plan/dependencies.ts';
import { readBranchNames } from '../plan/names.ts';
import { type IndexedPhase, type PlanStatus, readPlanStatus } from '../plan/status.ts';
import { unlessUnreadable } from '../plan/text-file.ts';
import { HarnessError } from '../system/errors.ts';
import { Git } from '../system/git/git.ts';
import { readApproval } from './approval.ts';
import { type EvidenceStatus, judgeEvidence, judgePhase } from './evidence/judge.ts';
import { type LastRun, readLastRun } from './last-run.ts';
import { currentPhase, type Need, needsOf, nextCommand, type Situation } from './next-action.ts';
import { locateWork } from './place.ts';
import { readReview } from './review.ts';
import { describeRun, isExecuting, type LiveRun, liveRuns } from './work-tree-lock.ts';
import { isPhaseWorktree, listWorktrees, type Worktree } from './worktrees.ts';

/** Where a phase stands and what moves it on. Every command and view takes its answer from here. */
export interface PhaseState extends Situation {
  /** The phase as this checkout's index has it, which may be behind `steps`. */
  here: IndexedPhase;
  /** The other work tree that has its branch checked out. */
  worktree?: string;
  needs: Need[];
  /** Absent when nothing is left to do. */
  next?: string;
}

export interface PlanState extends Omit<PlanStatus, 'phases'> {
  phases: PhaseState[];
  /** In every work tree of the repository. */
  runs: LiveRun[];
  /** The phase that `next` is about. */
  current?: PhaseState;
  next: string;
}

/** What is read once for all phases. */
interface SharedFacts {
  root: string;
  runs: LiveRun[];
  dependenciesOf: (phase: string) => string[];
  /** This and the rest are absent outside a git repository. */
  git?: Git;
  evidence?: Map<string, Map<number, EvidenceStatus>>;
  branches?: Set<string>;
  branchOf?: (phase: string) => string;
  worktrees?: Worktree[];
  requests?: Request[];
}

/** The state of every phase, or of one. It only reads, and works outside a git repository too. */
export async function readPlanState(root: string, only?: string, opened?: Git): Promise<PlanState> {
  const git = opened ?? (await Git.openIfAny(root));
  // Asked first, so that a run that ends meanwhile is not taken for one that crashed.
  const runs = git ? (await liveRuns(git)).map(describeRun) : [];
  const plan = await readPlanStatus(root, only);
  const fromGit = git && (await readRepository(git, plan.phases));
  const repository = { root, runs, dependenciesOf: dependencyReader(root), ...fromGit };
  const phases: PhaseState[] = [];
  for (const here of plan.phases) phases.push(await stateOf(repository, here, only !== undefined));
  const current = currentPhase(phases);
  const isSetUp = phases.length > 0 || existsSync(join(root, CONFIG_FILE));
  const start = isSetUp ? 'harness new <phase> <step-name>' : 'harness init';
  return { ...plan, phases, runs, current, next: current?.next ?? start };
}

export async function readPhaseState(git: Git, phase: string): Promise<PhaseState> {
  const [state] = (await readPlanState(git.root, phase, git)).phases;
  if (!state) throw new Error(`No state was read for ${phase}`);
  return state;
}

/** What is left once a run has ended. A run that was refused at once leaves no journal to read its end from. */
export async function stateAfterRun(
  git: Git,
  phase: string,
  failure: Pick<HarnessError, 'kind' | 'diagnostics'> | undefined,
  resume: string | undefined,
): Promise<Pick<PhaseState, 'needs' | 'next'>> {
  if (failure?.diagnostics.length) return { needs: [], next: `harness validate ${asArgument(phase)}` };
  // The run's own failure is the one to report, and may be the very reason why nothing can be read.
  const state = await readPhaseState(git, phase).catch(() => undefined);
  if (!state) return { needs: [], next: resume };
  const lastRun: LastRun = { outcome: failure?.kind ?? 'done', resume };
  // Harness removes its own worktree once the phase is done.
  const place = !failure && state.status === 'completed' && isPhaseWorktree(git) ? ON_BRANCH : state.place;
  const ended = { ...state, place, lastRun };
  // The run's result says itself why it stopped.
  return { needs: needsOf(ended).filter(({ kind }) => kind !== 'run'), next: nextCommand(ended) };
}

const ON_BRANCH = { kind: 'branch' } as const;

async function readRepository(git: Git, phases: readonly IndexedPhase[]): Promise<Partial<SharedFacts>> {
  const [evidence, refs, worktrees, requests, branchOf] = await Promise.all([
    judgeEvidence(git, phases),
    git.run(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads/']),
    listWorktrees(git),
    waitingRequests(git),
    readBranchNames(git),
  ]);
  return { git, evidence, branches: new Set(refs.split('\n')), worktrees, requests, branchOf };
}

async function stateOf(repository: SharedFacts, here: IndexedPhase, isNamed: boolean): Promise<PhaseState> {
  const { root, git, worktrees = [], requests = [] } = repository;
  const { phase } = here;
  const branch = repository.branchOf?.(phase) ?? '';
  const run = repository.runs.find((one) => one.phase === phase && isExecuting(one));
  const checkout = worktrees.find((worktree) => worktree.branch === branch)?.path;
  const found = {
    branch: repository.branches?.has(branch) ? branch : undefined,
    checkout: run?.root ?? checkout,
  };
  const { place, index } = git
    ? await locateWork(git, here, found)
    : { place: { kind: 'here' } as const, index: here };
  const known: Situation = {
    ...index,
    branch,
    place,
    isCheckedOut: checkout === root,
    live: run !== undefined,
    dependsOn: here.status === 'invalid' ? [] : repository.dependenciesOf(phase),
    evidence: (place.kind === 'here' && repository.evidence?.get(phase)) || new Map<number, EvidenceStatus>(),
    requests: requests.filter((request) => request.phase === phase),
    ungranted: new Map(),
  };
  // A repository may have a thousand phases that are long merged.
  const isHistory = index.status === 'completed' && place.kind === 'here' && !known.isCheckedOut && !isNamed;
  const situation = isHistory ? known : { ...known, ...(await readDetails(repository, known)) };
  const worktree = checkout === root ? undefined : checkout;
  return { ...situation, here, worktree, needs: needsOf(situation), next: nextCommand(situation) };
}

async function readDetails({ root, git }: SharedFacts, known: Situation): Promise<Partial<Situation>> {
  const { phase, status, steps, place, live, evidence } = known;
  const lastRun = git && (await readLastRun(git.stateDir, phase, live));
  if (status === 'invalid') return { lastRun };
  if (status === 'completed') {
    if (!git || place.kind !== 'here') return { lastRun };
    const unproved = [...evidence.values()].some(({ state }) => state === 'no-evidence');
    const hasClaims = unproved && (await findClaims(git, phase, steps)).length > 0;
    const isSquashed = [...evidence.values()].some(({ confirmed }) => confirmed === false);
    const judged = isSquashed ? await judgePhase(git, phase, steps) : evidence;
    return { lastRun, hasClaims, evidence: judged, review: await readReview(git, phase) };
  }
  const files = place.kind === 'worktree' ? place.path : root;
  // A phase that is further on its branch was approved there.
  const approval =
    place.kind === 'branch' || !known.isDraft
      ? undefined
      : await readApproval(files, phase).catch(unlessUnreadable);
  const ungranted: Situation['ungranted'] = new Map();
  for (const step of steps) {
    if (!git || step.status === 'completed' || step.permissions.length === 0) continue;
    const missing = await missingGrants({ root: files, stateDir: git.stateDir }, phase, step).catch(
      unlessUnreadable,
    );
    if (missing?.length) ungranted.set(step.step, missing);
  }
  return { lastRun, approval, ungranted };
}
