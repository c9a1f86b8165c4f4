import { join } from 'node:path';
import { NO_TOKENS, type Tokens } from '../../journal/call.ts';
import { evidenceHash } from '../../journal/evidence.ts';
import { portableJson } from '../../journal/portable.ts';
import { asArgument } from '../../plan/command-line.ts';
import type { CommitText } from '../../plan/commit-message.ts';
import { AGENTS_FILE } from '../../plan/layout.ts';
import { type PhasePlan, readPhasePlan } from '../../plan/phase-plan.ts';
import { reviewPath, uncommittedCode } from '../../plan/plan-files.ts';
import { planHash } from '../../plan/plan-hash.ts';
import { readTextFile } from '../../plan/text-file.ts';
import { judgePhase } from '../../state/evidence/judge.ts';
import { codeHash, REVIEW_TRAILER, type StoredReview } from '../../state/review.ts';
import { reviewOutcome, type ReviewReply } from '../../state/verdict.ts';
import { timestamp } from '../../system/clock.ts';
import { HarnessError } from '../../system/errors.ts';
import { writeAtomically } from '../../system/files.ts';
import type { Git } from '../../system/git/git.ts';
import { readStatus } from '../../system/git/trees.ts';
import { newLogFolder } from '../../system/log-folder.ts';
import { listSome } from '../../system/text.ts';
import { type Answer, type ConsultOptions, openConsultant } from '../consult.ts';
import { findPhaseBase } from '../phase-base.ts';
import { askReviewer } from './ask-reviewer.ts';
import { readWorkDiff } from './diff.ts';
import type { ReviewSubject } from './prompts.ts';

/** Commits the uncommitted files that `belongs` picks, and makes the commit even if git ignores them all. */
export type Commit = (belongs: (path: string) => boolean, message: CommitText) => Promise<void>;

export interface OwnVerdict {
  approves: boolean;
  note: string;
}

export interface PhaseReviewRequest extends ConsultOptions {
  phase: string;
  /** A ref to review from, as the person typed it. By default, where the phase began. */
  base?: string;
  commit: Commit;
  /** A person's own verdict, which takes the place of a call. */
  own?: OwnVerdict;
}

export type PhaseReview = { tokens: Tokens } & (
  | { outcome: 'approved' | 'blocked'; review: StoredReview }
  /** Nothing is stored, so an earlier review stays as it was. `logs` holds the prompts and the raw replies. */
  | { outcome: 'no-verdict'; problem: string; logs: string }
);

/** Reviews a finished phase as HEAD holds it, and commits the review. The caller holds the work tree's lock. */
export async function reviewPhase(request: PhaseReviewRequest): Promise<PhaseReview> {
  const { git, phase } = request;
  const plan = await readPhasePlan(git.root, phase);
  const commit = await requireReviewable(git, plan);
  const { subject, base } = await gatherSubject(request, plan, commit);
  const seen = {
    base,
    commit,
    code: await codeHash(git, commit),
    plan: await planHash(git.root, phase, plan.steps),
  };

  const answer = await (request.own ? personsReview(git, plan, request.own) : modelsReview(request, subject));
  const { tokens, parts, reviewer, logs } = answer;
  if (!answer.ok && answer.temporary)
    throw new HarnessError(
      'environment',
      `The review gave no verdict. ${answer.problem}`,
      'Try again later.',
    );
  if (!answer.ok) return { outcome: 'no-verdict', problem: answer.problem, logs, tokens };

  const outcome = reviewOutcome(answer.reply);
  const steps = plan.steps.map(({ step }) => step);
  const header = { version: 1, phase, outcome, reviewedAt: timestamp() } as const;
  const review = { ...header, ...seen, steps, ...reviewer, parts, ...answer.reply, tokens };
  await store(request, review);
  return { outcome, review, tokens };
}

type Reviewed = Answer<ReviewReply> & {
  parts: number;
  reviewer: Pick<StoredReview, 'agent' | 'person'>;
  logs: string;
};

async function modelsReview(request: PhaseReviewRequest, subject: ReviewSubject): Promise<Reviewed> {
  const consultant = await openConsultant({ ...request, role: 'reviewer' });
  const folder = await newLogFolder(join(request.git.stateDir, 'delivery', 'review'));
  const answer = await askReviewer(subject, { ...request, consultant, folder });
  return { ...answer, reviewer: { agent: consultant.identity }, logs: folder };
}

/** An approval passes every criterion. A block names one fault, and judges none of them. */
async function personsReview(git: Git, plan: PhasePlan, { approves, note }: OwnVerdict): Promise<Reviewed> {
  const person = (await git.run(['var', 'GIT_AUTHOR_IDENT'])).split(' <')[0];
  const reply: ReviewReply = {
    summary: note,
    findings: approves ? [] : [{ severity: 'major', file: '', line: null, reason: note }],
    criteria: approves ? plan.criteria.map(({ id }) => ({ id, verdict: 'passed', reason: note })) : [],
  };
  const reviewer = { agent: { kind: 'person', guarded: false }, person };
  return { ok: true, reply, tokens: NO_TOKENS, parts: 1, reviewer, logs: '' };
}

async function requireReviewable(git: Git, { phase, steps }: PhasePlan): Promise<string> {
  const left = steps.find(({ status }) => status !== 'completed');
  if (left || steps.length === 0) {
    const cause = left ? `step ${left.step} (${left.name}) is not completed` : 'it has no steps';
    const remedy = `Finish it first, with \`harness execute ${asArgument(phase)}\`.`;
    throw new HarnessError('usage', `The phase ${phase} cannot be reviewed: ${cause}.`, remedy);
  }
  const status = await readStatus(git);
  const edited = uncommittedCode(git.root, status);
  if (status.head && edited.length === 0) return status.head;
  const message = `A review is bound to a commit, and this is uncommitted: ${listSome(edited, 20) || 'the plan'}`;
  throw new HarnessError('usage', message, 'Commit or stash it, then run the command again.');
}

async function gatherSubject(
  { git, phase, base: typed }: PhaseReviewRequest,
  plan: PhasePlan,
  commit: string,
): Promise<{ subject: ReviewSubject; base: string | undefined }> {
  const evidenceByStep = await judgePhase(git, phase, plan.steps);
  const { base, compareWith } = await findPhaseBase(git, phase, evidenceByStep, typed);
  const diff = await readWorkDiff(git, compareWith, commit);
  if (typed !== undefined && diff.changes.length === 0)
    throw new HarnessError(
      'usage',
      `Nothing has changed since ${typed}.`,
      'Give a --base from before the work.',
    );
  const proofs = new Map(Array.from(evidenceByStep, ([step, { evidence }]) => [step, evidence]));
  const agentsFile = await readTextFile(git.root, AGENTS_FILE);
  return { base, subject: { title: `the phase ${phase}`, agentsFile, plan, proofs, diff } };
}

async function store({ git, phase, commit }: PhaseReviewRequest, review: StoredReview): Promise<void> {
  const text = portableJson(review, git.root);
  await writeAtomically(join(git.root, reviewPath(phase)), text);
  const message = {
    summary: `review ${review.outcome}`,
    body: `Reviewed commit: ${review.commit}`,
    trailers: { [REVIEW_TRAILER]: evidenceHash(text) },
  };
  await commit((path) => path === reviewPath(phase), message);
}
