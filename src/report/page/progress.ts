import { describeCost } from '../../journal/call.ts';
import type { Evidence } from '../../journal/evidence.ts';
import type { Finding } from '../../journal/verification.ts';
import type { EvidenceStatus } from '../../state/evidence/judge.ts';
import { isProvisional } from '../../state/waiver-requests.ts';
import { formatDuration } from '../../system/clock.ts';
import { plural } from '../../system/text.ts';
import { tokensOfAttempts } from '../attempts.ts';
import type { PhaseReport, StepReport } from '../read.ts';
import { changesView } from './changes.ts';
import { graphView } from './graph.ts';
import { attemptView, durationOf } from './timeline.ts';
import { type Badge, listOf, moment, prose, purposeOf, tokenCount } from './words.ts';

const STATES: Record<Exclude<StepReport['state'], 'completed'> | EvidenceStatus['state'], Badge> = {
  verified: { tone: 'good', label: 'Verified' },
  rewritten: { tone: 'good', label: 'Verified, history rewritten' },
  'no-evidence': { tone: 'warn', label: 'Completed, no evidence' },
  uncommitted: { tone: 'warn', label: 'Completed, evidence not committed' },
  contradicted: { tone: 'bad', label: 'Contradicted' },
  claimed: { tone: 'warn', label: 'Claimed, not verified' },
  running: { tone: 'busy', label: 'Running' },
  error: { tone: 'bad', label: 'Failed' },
  blocked: { tone: 'warn', label: 'Blocked' },
  pending: { tone: 'idle', label: 'Pending' },
};
const MOST_TESTS_LISTED = 100;

export function progressView({ steps }: PhaseReport): object {
  const attempts = steps.flatMap((step) => step.attempts);
  const longestMs = attempts.reduce((most, attempt) => Math.max(most, durationOf(attempt)), 0);
  return {
    hasAttempts: attempts.length > 0,
    graph: graphView(steps.map((step) => ({ ...step, badge: stepBadge(step) }))),
    steps: listOf(steps.map((step) => stepView(step, longestMs))),
  };
}

export function stepBadge({ plan, state, proof }: StepReport): Badge {
  const badge = STATES[state === 'completed' ? (proof?.state ?? 'no-evidence') : state];
  return badge.tone === 'good' && isProvisional(plan) ? { tone: 'warn', label: 'Provisional' } : badge;
}

function stepView(step: StepReport, longestMs: number): object {
  const { plan, state, proof, attempts } = step;
  return {
    number: String(plan.step),
    name: plan.name,
    badge: stepBadge(step),
    summary: state === 'completed' && plan.summary ? prose(plan.summary) : undefined,
    doubt: proof?.state === 'contradicted' ? proof.reason : undefined,
    answers: plan.answers ?? [],
    facts: factsOf(step).join(' · '),
    attempts: listOf(attempts.map((attempt) => attemptView(attempt, longestMs))),
    changes: changesView(step),
    evidence: proof?.evidence && evidenceView(proof.evidence),
  };
}

function factsOf({ proof, attempts }: StepReport): string[] {
  const evidence = proof?.evidence;
  const tokens = tokensOfAttempts(attempts);
  return [
    evidence?.mode === 'docs-only' && 'Documents only',
    evidence?.mode === 'full' && `${plural(evidence.tests.passed, 'test')} passed`,
    evidence && evidence.tests.skipped > 0 && `${evidence.tests.skipped} skipped`,
    evidence && evidence.testsAdded.length > 0 && `${evidence.testsAdded.length} new`,
    evidence?.coverage?.notMeasured.length && `${evidence.coverage.notMeasured.length} not measured`,
    tokens.input + tokens.output > 0 && `${tokenCount(tokens)} tokens`,
    tokens.cost !== undefined && `cost ${describeCost(tokens)}`,
  ].filter((fact) => typeof fact === 'string');
}

/** Only a check that found nothing is shown as a plain pass. */
function resultOf(findings: readonly Finding[]): Badge {
  // Older evidence names the waiver only in the message.
  if (findings.some(({ waivedBy, message }) => waivedBy ?? message.includes(' Allowed by "')))
    return { tone: 'warn', label: 'Waived' };
  if (findings.some(({ severity }) => severity === 'warning')) return { tone: 'warn', label: 'Warned' };
  return findings.length > 0 ? { tone: 'idle', label: 'See note' } : { tone: 'good', label: 'Passed' };
}

function evidenceView({ commit, verifiedAt, sdk, agent, checks, testsAdded }: Evidence): object {
  const unlisted = testsAdded.length - MOST_TESTS_LISTED;
  const worker = agent && [agent.kind, agent.version, agent.model].filter(Boolean).join(' ');
  return {
    commit: commit.slice(0, 12),
    when: moment(verifiedAt),
    sdk,
    worker: agent ? `${worker}${agent.guarded ? '' : ', without the guard'}` : 'none, a person did the work',
    checks: checks.map(({ id, durationMs, command, findings }) => ({
      check: id,
      purpose: purposeOf(id),
      badge: resultOf(findings),
      time: formatDuration(durationMs),
      command,
      notes: findings.map(({ message }) => message),
    })),
    testsAdded: listOf([
      ...testsAdded.slice(0, MOST_TESTS_LISTED),
      ...(unlisted > 0 ? [`and ${unlisted} more`] : []),
    ]),
  };
}
