import { CONFIG_FILE } from '../../config/schema.ts';
import type { Verification } from '../../journal/verification.ts';
import { AGENTS_FILE, stepFilePath } from '../../plan/layout.ts';
import type { PhasePlan } from '../../plan/phase-plan.ts';
import { specPath } from '../../plan/plan-files.ts';
import { bulletList, describeTests, fenced } from '../../plan/prose.ts';
import { isSecretPath } from '../../plan/secret-paths.ts';
import { ownerDecisions } from '../../prompt/decisions.ts';
import { attentionPoints, describePoint } from '../../state/attention.ts';
import { HarnessError } from '../../system/errors.ts';
import type { Change } from '../../system/git/trees.ts';
import { renderTemplate } from '../../system/package-files.ts';
import { countCharacters, listSome, oneLine, plural } from '../../system/text.ts';
import { splitPatch, type WorkDiff } from './diff.ts';

type VerifiedFacts = Omit<Verification, 'ok' | 'fault'>;

/** All that a reviewer is given. The implementer's messages, summaries and notes are not in it. */
export interface ReviewSubject {
  /** "the phase add-parser", or one step of it. */
  title: string;
  agentsFile?: string;
  /** With only the steps and criteria that are under review. */
  plan: PhasePlan;
  /** By step. */
  proofs: Map<number, VerifiedFacts | undefined>;
  diff: WorkDiff;
}

const MOST_PARTS = 50;
const SMALLEST_PART = 1000;
const MOST_POINTS_LISTED = 60;
const MOST_FILES_LISTED = 300;

/** One prompt for each part of the diff. `reserved` characters of the budget are left for the caller. */
export function reviewPrompts(subject: ReviewSubject, budget: number, reserved: number): string[] {
  const { patch } = subject.diff;
  const promptFor = promptWriter(subject);
  // A fence is as long as the longest run of backticks inside it.
  const fences = fenced(patch).length - patch.length;
  const fixed = countCharacters(promptFor('', MOST_PARTS, MOST_PARTS)) + fences + reserved;
  const room = budget - fixed;
  const remedy = `Raise "promptBudget" in ${CONFIG_FILE}.`;
  if (room < Math.min(patch.length, SMALLEST_PART)) {
    const message = `The plan and evidence of ${subject.title} take ${plural(fixed, 'character')}, which leaves no room for the diff in the promptBudget of ${budget.toLocaleString('en-US')}.`;
    throw new HarnessError('usage', message, remedy);
  }
  const parts = splitPatch(patch, room);
  if (parts.length > MOST_PARTS) {
    const message = `The diff of ${subject.title} would take ${parts.length} calls to review, and the limit is ${MOST_PARTS}.`;
    throw new HarnessError('usage', message, remedy);
  }
  return parts.map((part, index) => promptFor(part, index + 1, parts.length));
}

function promptWriter(subject: ReviewSubject): (patch: string, part: number, parts: number) => string {
  const { title, agentsFile, plan, proofs, diff } = subject;
  const documents = [
    { path: AGENTS_FILE, text: agentsFile },
    { path: specPath(plan.phase), text: plan.spec?.markdown },
    ...plan.steps.map(({ step, text }) => ({ path: stepFilePath(plan.phase, step), text })),
    { path: "The owner's decisions", text: ownerDecisions(plan.steps) },
  ];
  const values = {
    title,
    plan: documents
      .flatMap(({ path, text }) => (text ? `## ${path}\n\n${fenced(text, 'markdown')}` : []))
      .join('\n\n'),
    criteria: bulletList(plan.criteria.map(({ id, text }) => `${id}: ${text}`)),
    evidence: plan.steps
      .map(({ step }) => `Step ${step}:\n${describeVerified(proofs.get(step))}`)
      .join('\n\n'),
    attention: listAttention(proofs),
    files: listChanges(diff.changes),
  };
  return (patch, part, parts) =>
    renderTemplate('roles/reviewer.md', {
      ...values,
      part: parts > 1 ? renderTemplate('roles/reviewer-part.md', { part, parts }) : '',
      diff: fenced(patch, 'diff'),
    });
}

function describeVerified(proof: VerifiedFacts | undefined): string {
  if (!proof) return '- No evidence: Harness has not seen this step pass.';
  const { mode, checks, tests, testsAdded } = proof;
  return bulletList(
    [
      `Checks passed: ${checks
        .filter(({ ok }) => ok)
        .map(({ id }) => id)
        .join(', ')}`,
      mode === 'docs-only'
        ? 'Only documents changed, so nothing was built or tested'
        : `Tests: ${describeTests(tests)}`,
      ...(testsAdded.length > 0 ? [`Tests added: ${listSome(testsAdded, 50)}`] : []),
    ].map((line) => oneLine(line, 5000)),
  );
}

function listAttention(proofs: ReviewSubject['proofs']): string {
  const points = attentionPoints(Array.from(proofs, ([step, evidence]) => [step, { evidence }]));
  const lines = points.slice(0, MOST_POINTS_LISTED).map((point) => {
    const versions = Object.entries({ Before: point.before, After: point.after }).filter(([, code]) => code);
    const shown = versions.map(([label, code]) => `\n  ${label}: ${oneLine(code ?? '', 500)}`);
    return oneLine(describePoint(point), 500) + shown.join('');
  });
  const rest = points.length - lines.length;
  return bulletList(rest > 0 ? [...lines, `and ${rest} more`] : lines);
}

function listChanges(changes: readonly Change[]): string {
  const lines = changes.map(
    ({ kind, path }) =>
      `${kind}: ${oneLine(path, 500)}${isSecretPath(path) ? ' (a secret file: its content is withheld)' : ''}`,
  );
  const rest = lines.length - MOST_FILES_LISTED;
  return bulletList([
    ...lines.slice(0, MOST_FILES_LISTED),
    ...(rest > 0 ? [`and ${rest} more, all in the diff`] : []),
  ]);
}
