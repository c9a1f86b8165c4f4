import { addTokens, NO_TOKENS, type Tokens } from '../journal/call.ts';
import type { Entry } from '../journal/events.ts';
import type { AttemptRecord, Evidence } from '../journal/evidence.ts';
import type { CheckResult } from '../journal/verification.ts';

/** One call with the checks of its work, or the checks of work that a person did. */
export interface Attempt {
  /** Absent when a person did the work. */
  number?: number;
  outcome: AttemptRecord['outcome'] | 'running';
  startedAt: string;
  /** The agent's part. Absent until the call has ended. */
  callMs?: number;
  /** Those of a reviewer or an advisor that looked at it included. */
  tokens?: Tokens;
  checks: CheckResult[];
  cause?: string;
  /** While it runs: the agent's last move, or the check under way. */
  activity?: string;
}

type StepEvent = Entry & { step: number };

/** Each step's attempts, oldest first. `live` says whether the last run is still going on. */
export function attemptsInJournal(entries: readonly Entry[], live: boolean): Map<number, Attempt[]> {
  const steps = new Map<number, Attempt[]>();
  const endRun = (): void => {
    for (const attempts of steps.values()) endAttempt(attempts.at(-1), 'unfinished');
  };
  for (const entry of entries) {
    if (entry.type === 'run-started' || entry.type === 'run-ended') endRun();
    if (!isOfStep(entry)) continue;
    const attempts = steps.get(entry.step) ?? [];
    steps.set(entry.step, attempts);
    follow(attempts, entry);
  }
  if (!live) endRun();
  return steps;
}

/** Adds what only the evidence knows: a fresh clone has no journal, and old runs are pruned from it. */
export function withEvidence(journaled: readonly Attempt[], evidence: Evidence | undefined): Attempt[] {
  if (!evidence) return [...journaled];
  const known = new Set(journaled.map(({ startedAt }) => startedAt));
  const attempts = evidence.attempts
    .filter(({ startedAt }) => !known.has(startedAt))
    .map(({ attempt, durationMs, ...record }): Attempt => ({
      ...record,
      number: attempt,
      callMs: durationMs,
      checks: record.outcome === 'completed' ? evidence.checks : [],
    }))
    .concat(journaled);
  if (!attempts.some(({ outcome }) => outcome === 'completed'))
    attempts.push({ outcome: 'completed', startedAt: evidence.verifiedAt, checks: evidence.checks });
  return attempts.sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt));
}

export function tokensOfAttempts(attempts: readonly Attempt[]): Tokens {
  return attempts.reduce((sum, { tokens = NO_TOKENS }) => addTokens(sum, tokens), NO_TOKENS);
}

function follow(attempts: Attempt[], entry: StepEvent): void {
  const last = attempts.at(-1);
  if (entry.type === 'call-started') {
    endAttempt(last, 'unfinished');
    attempts.push({ number: entry.attempt, outcome: 'running', startedAt: entry.at, checks: [] });
  } else if (entry.type === 'step-started' && entry.how === 'claim') {
    attempts.push({ outcome: 'running', startedAt: entry.at, checks: [] });
  } else if (entry.type === 'step-started' && entry.how === 'recovered' && last?.outcome === 'unfinished') {
    // What a crash left unjudged is judged now.
    last.outcome = 'running';
  } else if (entry.type === 'call-refunded' && !last?.tokens?.input) {
    attempts.pop();
  } else if (last && (entry.type === 'advised' || entry.type === 'reviewed')) {
    last.tokens = addTokens(last.tokens ?? NO_TOKENS, entry.tokens);
  } else if (last?.outcome === 'running') {
    advance(last, entry);
  }
}

function advance(attempt: Attempt, entry: StepEvent): void {
  switch (entry.type) {
    case 'activity':
      attempt.activity = entry.text;
      break;
    case 'call-ended':
      attempt.callMs = entry.durationMs;
      attempt.tokens = entry.call.tokens;
      attempt.cause = entry.call.fault?.message;
      break;
    case 'check-started':
      attempt.activity = `Running the ${entry.id} check`;
      break;
    case 'check-finished':
      // A check that comes round again belongs to a new verification, which replaces the last.
      if (attempt.checks.some(({ id }) => id === entry.result.id)) attempt.checks = [];
      attempt.checks.push(entry.result);
      break;
    case 'call-lost':
      return endAttempt(attempt, 'unfinished', 'The call was lost in a crash.');
    case 'call-refunded':
      return endAttempt(attempt, 'unfinished');
    case 'attempt-cut-short':
      return endAttempt(attempt, 'unfinished', entry.cause);
    case 'attempt-failed':
      return endAttempt(attempt, 'failed', entry.cause);
    case 'step-stopped':
      return endAttempt(attempt, entry.status === 'blocked' ? 'blocked' : 'failed', entry.reason);
    case 'work-committed':
    case 'step-completed':
      return endAttempt(attempt, 'completed');
    default:
  }
}

function endAttempt(attempt: Attempt | undefined, outcome: Attempt['outcome'], cause?: string): void {
  if (attempt?.outcome === 'running')
    Object.assign(attempt, { outcome, cause: cause ?? attempt.cause, activity: undefined });
}

function isOfStep(entry: Entry): entry is StepEvent {
  return 'step' in entry && entry.step !== undefined;
}
