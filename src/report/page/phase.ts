import { addTokens, describeCost, NO_TOKENS } from '../../journal/call.ts';
import type { Acceptance } from '../../state/criteria.ts';
import { isProvisional } from '../../state/waiver-requests.ts';
import { formatDuration } from '../../system/clock.ts';
import { tokensOfAttempts } from '../attempts.ts';
import type { PhaseReport } from '../read.ts';
import { acceptanceView, RESULTS } from './acceptance.ts';
import { planView } from './plan.ts';
import { progressView, stepBadge } from './progress.ts';
import { durationOf } from './timeline.ts';
import { type Badge, moment, prose, tokenCount, tokenDetail, type Tone } from './words.ts';

interface Figure {
  name: string;
  value: string;
  unit: string;
  note: string;
  meter: { cells: { tone: Tone }[] } | undefined;
}

const DECISIONS: Record<Acceptance['decision'], Badge> = {
  ship: { tone: 'good', label: 'Ship' },
  wait: { tone: 'warn', label: 'Wait' },
  reject: { tone: 'bad', label: 'Reject' },
};
const PLACES = { here: '', worktree: ', in another work tree', branch: ', which is not checked out' };
/** Past this, a cell for each would be too thin to see. */
const MOST_CELLS = 40;

/** `id` keeps the anchors of one phase apart from those of the others. */
export function phaseView(report: PhaseReport, id: string): object {
  const { phase, branch, place, live, spec, acceptance, lastRun } = report;
  const pause = lastRun?.pause;
  return {
    id,
    phase,
    branch,
    place: PLACES[place],
    live,
    goal: spec?.goal ? prose(spec.goal) : undefined,
    decision: { ...DECISIONS[acceptance.decision], reason: acceptance.reason },
    next: live ? undefined : report.next,
    running: lastRun?.runningSteps?.[0]?.toString(),
    pause: pause && { reason: pause.reason, until: moment(pause.until) },
    headline: [criteriaFigure(report), stepsFigure(report)],
    figures: effortFigures(report),
    waiting: report.needs.length,
    acceptance: acceptanceView(report),
    progress: progressView(report),
    plan: planView(report),
  };
}

function criteriaFigure({ acceptance: { criteria } }: PhaseReport): Figure {
  const count = (result: string): number => criteria.filter((one) => one.result === result).length;
  return {
    name: 'Criteria met',
    value: String(count('passed')),
    unit: `of ${criteria.length}`,
    note: counts({ failed: count('failed'), 'not checked': count('not-checked') }),
    meter: meterOf(criteria.map(({ result }) => RESULTS[result])),
  };
}

function stepsFigure({ steps }: PhaseReport): Figure {
  const count = (state: string): number => steps.filter((step) => step.state === state).length;
  const unproved = steps.filter(({ proof }) => proof && !proof.evidence).length;
  return {
    name: 'Steps completed',
    value: String(count('completed')),
    unit: `of ${steps.length}`,
    note: counts({
      'without proof': unproved,
      provisional: steps.filter(({ plan, proof }) => proof && isProvisional(plan)).length,
      running: count('running'),
      failed: count('error'),
      blocked: count('blocked'),
    }),
    meter: meterOf(steps.map(stepBadge)),
  };
}

function effortFigures({ steps, review }: PhaseReport): Figure[] {
  const attempts = steps.flatMap((step) => step.attempts);
  if (attempts.length === 0) return [];
  const evidence = steps.flatMap(({ proof }) => proof?.evidence ?? []);
  const tests = evidence.findLast(({ mode }) => mode === 'full')?.tests;
  const added = evidence.flatMap(({ testsAdded }) => testsAdded).length;
  const refused = attempts.filter(({ outcome }) => outcome === 'failed').length;
  const tokens = addTokens(review?.review.tokens ?? NO_TOKENS, tokensOfAttempts(attempts));
  const cost = describeCost(tokens);
  const time = formatDuration(attempts.reduce((sum, attempt) => sum + durationOf(attempt), 0));
  const figure = (name: string, value: string, note: string): Figure[] => [
    { name, value, unit: '', note, meter: undefined },
  ];
  return [
    ...(tests
      ? figure('Tests verified', String(tests.passed), counts({ new: added, skipped: tests.skipped }))
      : []),
    ...figure('Attempts', String(attempts.length), counts({ refused })),
    ...figure('Time in attempts', time, ''),
    ...(tokens.input + tokens.output > 0 ? figure('Tokens', tokenCount(tokens), tokenDetail(tokens)) : []),
    ...(cost ? figure('Cost', cost, '') : []),
  ];
}

/** "1 failed, 2 not checked" */
function counts(numbers: Record<string, number>): string {
  return Object.entries(numbers)
    .flatMap(([word, number]) => (number > 0 ? `${number} ${word}` : []))
    .join(', ');
}

function meterOf(badges: readonly Badge[]): Figure['meter'] {
  if (badges.length === 0 || badges.length > MOST_CELLS) return undefined;
  return { cells: badges.map(({ tone }) => ({ tone })) };
}
