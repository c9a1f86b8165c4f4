import { summarizeCoverage } from '../../journal/coverage.ts';
import type { Evidence } from '../../journal/evidence.ts';
import type { Finding, Verification } from '../../journal/verification.ts';
import type { PlannedStep } from '../../plan/phase-plan.ts';
import { bulletList, describeTests, prose } from '../../plan/prose.ts';
import {
  type AttentionPoint,
  attentionPoints,
  describeAllowance,
  describePoint,
} from '../../state/attention.ts';
import { type Acceptance, type CriterionStatus, judgeCriteria } from '../../state/criteria.ts';
import { blockers, isBlocking, placeOf } from '../../state/verdict.ts';
import { isProvisional } from '../../state/waiver-requests.ts';
import { markdownCode } from '../../system/markdown.ts';
import { renderTemplate } from '../../system/package-files.ts';
import { maskSecrets } from '../../system/secrets.ts';
import { oneLine, plural } from '../../system/text.ts';
import { NO_CODE, warningCode } from '../../verify/dotnet/warning-codes.ts';
import { LONGEST_GITHUB_BODY } from '../hosts/github.ts';
import type { Candidate } from './candidate.ts';

export interface ReleaseFacts extends Candidate {
  noReview?: boolean;
  /** Absent unless `release` has just verified a fresh clone. */
  clone?: Verification;
}

const MOST_ITEMS = 25;
const MOST_TO_CHECK = 200;
const NOTHING_TO_CHECK = 'No expectation changed, no waiver was used, and no code was reported as untested.';

/** Within `limit` if it can be: the lists that matter least are cut first, and each says how much it leaves out. */
export function pullRequestText(facts: ReleaseFacts, limit = LONGEST_GITHUB_BODY): string {
  const { plan, changes, evidenceByStep, otherPhases } = facts;
  const longest = Math.min(350, Math.max(160, Math.floor(limit / 20)));
  const text = (line: string): string => inertProse(line, longest);
  const acceptance = judgeCriteria(facts);
  const points = attentionPoints(evidenceByStep);
  const isFirst = ({ kind }: AttentionPoint): boolean => kind !== 'warning' && kind !== 'exemption';
  const lists = {
    files: changes.map(({ kind, path }) => `${markdownCode(path)} (${kind})`),
    exemptions: exemptionsOf(facts).map(text),
    criteria: acceptance.criteria.map((criterion) => criterionLine(criterion, longest)),
    steps: plan.steps.map((step) => stepLines(step, evidenceByStep.get(step.step)?.evidence, longest)),
    openPoints: openPointsOf(facts, acceptance).map(text),
    first: [
      ...Array.from(otherPhases.keys(), (phase) =>
        text(`The branch also holds the phase ${phase}, which this text leaves out: see its report.`),
      ),
      ...points.filter(isFirst).map((point) => text(describePoint(point)) + sideBySide(point, longest)),
    ],
  };
  const fixed = {
    what: inertProse(plan.spec?.goal || `The phase ${plan.phase}.`, longest * 3),
    verified: [cloneLine(facts), reviewLine(facts, longest * 3)].filter(Boolean).join('\n\n'),
    decision: acceptance.decision,
    reason: acceptance.reason,
  };
  const shown = new Map(Object.values(lists).map((list) => [list, Math.min(list.length, MOST_ITEMS)]));
  shown.set(lists.first, Math.min(lists.first.length, MOST_TO_CHECK));
  const some = (list: string[], ifEmpty?: string): string => {
    const kept = list.slice(0, shown.get(list));
    const rest = list.length - kept.length;
    const note = kept.length > 0 ? `and ${rest} more` : `${rest} not shown`;
    return bulletList(rest > 0 ? [...kept, `${note}: see \`harness report\``] : kept, ifEmpty);
  };
  for (;;) {
    const body = renderTemplate('release/pull-request.md', {
      ...fixed,
      first: some(lists.first, NOTHING_TO_CHECK),
      openPoints: some(lists.openPoints),
      steps: some(lists.steps),
      files: `${plural(changes.length, 'file')} changed:\n\n${some(lists.files)}`,
      criteria: some(lists.criteria),
      exemptions: some(lists.exemptions),
    });
    const [list, count = 0] = [...shown].find(([, left]) => left > 0) ?? [];
    if (body.length <= limit || !list) return body;
    shown.set(list, count - 1);
  }
}

/** Everything that made a check more lenient, each once. */
export function describeWaivers(facts: ReleaseFacts): string[] {
  const waivers = attentionPoints(facts.evidenceByStep).filter(({ kind }) => kind === 'waiver');
  return [
    ...(facts.noReview ? ['The review was waived with --no-review.'] : []),
    ...waivers.map(({ text }) => text),
    ...exemptionsOf(facts),
  ];
}

/** What a person should know before merging, the most severe first. */
export function openPointsOf(facts: ReleaseFacts, { criteria }: Acceptance): string[] {
  const { plan, evidenceByStep, review, laterFiles, planChanged } = facts;
  return [
    ...(review ? blockers(review.review) : []).map((reason) => `The last review blocked on this. ${reason}`),
    ...criteria
      .filter(({ result }) => result === 'not-checked')
      .map(({ id, reason }) => `${id} is not checked. ${reason}`),
    ...(planChanged ? ['The plan is not the one that was approved.'] : []),
    ...(laterFiles.length > 0 ? [`Changed after the last step: ${laterFiles.join(', ')}`] : []),
    ...([...evidenceByStep.values()].some(({ state }) => state === 'rewritten')
      ? ['The history was rewritten, so the evidence names commits that this branch no longer has.']
      : []),
    ...(plan.spec?.unknowns ?? []).map((unknown) => `Unknown when planned: ${unknown}`),
    ...(plan.spec?.risks ?? []).map((risk) => `Risk: ${risk}`),
    ...(review && !review.stale ? review.review.findings : [])
      .filter((finding) => !isBlocking(finding))
      .map((finding) => `Minor, at ${placeOf(finding)}: ${finding.reason}`),
    ...warningsOf(facts).map(describePoint),
  ];
}

/** A warning that was tolerated already, in a file that the phase left alone, would be in every pull request. */
function warningsOf({ evidenceByStep, changes, toleratedBefore }: ReleaseFacts): AttentionPoint[] {
  const tolerated = toleratedBefore.map(warningCode);
  const isOld = ({ code = '', file }: Finding): boolean =>
    tolerated.includes(warningCode(code === 'msbuild' ? NO_CODE : code)) &&
    !changes.some(({ path }) => path === file);
  const withoutOld = (evidence: Evidence): Evidence => ({
    ...evidence,
    checks: evidence.checks.map((check) => ({
      ...check,
      findings: check.findings.filter((one) => !isOld(one)),
    })),
  });
  return attentionPoints(
    Array.from(evidenceByStep, ([step, { evidence }]) => [
      step,
      { evidence: evidence && withoutOld(evidence) },
    ]),
  ).filter(({ kind }) => kind === 'warning');
}

/** On a host, "@name" notifies a person and "fixes #12" closes a ticket. An unseen joiner keeps both as text. */
export function inertProse(text: string, limit: number): string {
  return prose(
    oneLine(maskSecrets(text), limit).replace(/@(?=\w)|(?:[#!]|\bGH-)(?=\d)|:(?=\/\/)/gi, '$&\u2060'),
  );
}

function exemptionsOf({ evidenceByStep, clone }: ReleaseFacts): string[] {
  const ofSteps = attentionPoints(evidenceByStep).filter(({ kind }) => kind === 'exemption');
  return [
    ...new Set([...ofSteps.map(({ text }) => text), ...(clone?.allowances ?? []).map(describeAllowance)]),
  ];
}

function sideBySide({ before, after }: AttentionPoint, limit: number): string {
  return Object.entries({ Before: before, After: after })
    .map(([label, code]) =>
      code ? `\n  - ${label}: ${markdownCode(oneLine(maskSecrets(code), limit))}` : '',
    )
    .join('');
}

function stepLines(step: PlannedStep, evidence: Evidence | undefined, limit: number): string {
  const { step: number, name, summary, answers = [] } = step;
  return [
    inertProse(`Step ${number}, ${name}${summary ? `: ${summary}` : ''}`, limit),
    `${isProvisional(step) ? '**Provisional.** ' : ''}${proofLine(evidence)}`,
    ...answers.map(
      ({ question, answer }) =>
        `- Asked: ${inertProse(question, limit)} The owner answered: ${inertProse(answer, limit)}`,
    ),
  ].join('\n  ');
}

function proofLine(evidence: Evidence | undefined): string {
  if (!evidence) return 'No evidence.';
  const { commit, mode, tests, testsAdded, coverage, attempts } = evidence;
  const proof =
    mode === 'docs-only'
      ? ['documents only']
      : [
          describeTests(tests),
          plural(testsAdded.length, 'new test'),
          coverage && summarizeCoverage(coverage),
        ];
  const calls = attempts.length > 0 ? plural(attempts.length, 'attempt') : 'done by hand';
  return `Verified at ${commit.slice(0, 12)}: ${[...proof, calls].filter(Boolean).join('; ')}.`;
}

function cloneLine({ commit, clone }: ReleaseFacts): string | undefined {
  if (!clone) return undefined;
  const checks = clone.checks.map(({ id }) => markdownCode(id)).join(', ');
  return `A fresh clone of ${commit} passed ${checks} with SDK ${inertProse(clone.sdk ?? 'unknown', 100)}. Tests: ${describeTests(clone.tests)}.`;
}

function reviewLine({ review: status, noReview }: ReleaseFacts, limit: number): string {
  if (noReview) return 'The review was waived with --no-review.';
  if (!status) return 'Harness has no review of this phase.';
  if (status.stale) return `The last review is stale. ${inertProse(status.reason ?? '', limit)}`;
  const { agent, person, base, commit, summary } = status.review;
  const range = [base, commit].flatMap((id) => id?.slice(0, 12) ?? []).join('..');
  const model = `A model (${[agent.kind, agent.version, agent.model].filter(Boolean).join(' ')})`;
  return `${inertProse(person ?? model, 100)} reviewed ${range} and found nothing that blocks. ${inertProse(summary, limit)}`;
}

function criterionLine({ id, text, result, judge }: CriterionStatus, limit: number): string {
  return `**${result.replace('-', ' ')}**${judge ? `, judged by a ${judge}` : ''}: ${inertProse(`${id}. ${text}`, limit)}`;
}
