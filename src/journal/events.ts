import type { Diagnostic, Outcome } from '../system/errors.ts';
import { type AgentIdentity, type CallResult, type Claim, NO_TOKENS, type Tokens } from './call.ts';
import type { Evidence, ReviewOutcome } from './evidence.ts';
import type { CheckResult } from './verification.ts';

export const JOURNAL_VERSION = 1;

export interface EndedCall extends CallResult {
  claim: Claim;
}

export interface RunError {
  message: string;
  remedy?: string;
  diagnostics: readonly Diagnostic[];
}

/** How a step came to run: anew, after a person's resume, after a crash, or only to verify a person's work. */
export type StepStart = 'fresh' | 'resumed' | 'recovered' | 'claim';

/** A correction for the last attempt, or the reason not to make it. */
export interface Advice {
  text: string;
  stop: boolean;
}

/** The `reason` of a wait. */
export const FOR_USAGE_LIMIT = 'for the usage limit to reset';

export type RunEvent =
  | { type: 'run-started'; branch: string; resume?: string }
  | { type: 'agent-ready'; agent: AgentIdentity }
  | { type: 'diagnostic'; diagnostic: Diagnostic }
  | { type: 'warning'; message: string; step?: number }
  | { type: 'note'; message: string; step?: number }
  | {
      type: 'step-started';
      step: number;
      name: string;
      position: number;
      total: number;
      base: string;
      how: StepStart;
      /** It runs in a work tree of its own. */
      worker?: true;
    }
  | { type: 'baseline-started'; step: number }
  | {
      type: 'call-started';
      step: number;
      attempt: number;
      folder: string;
      checkpoint: string;
      agent?: AgentIdentity;
    }
  | { type: 'activity'; step?: number; text: string }
  | { type: 'consulting'; step?: number; role: 'reviewer' | 'advisor' }
  | { type: 'advised'; step: number; advice: Advice; tokens: Tokens }
  | { type: 'reviewed'; step?: number; outcome: ReviewOutcome; tokens: Tokens; record?: Evidence['review'] }
  | { type: 'call-ended'; step: number; attempt: number; call: EndedCall; tree: string; durationMs: number }
  | { type: 'call-lost'; step: number; attempt: number; tree: string }
  | { type: 'call-refunded'; step: number }
  | { type: 'waiting'; step: number; until: string; reason: string }
  | { type: 'approval-waiting'; step: number; id: string; command: string; reason: string; until: string }
  | { type: 'check-started'; step: number; id: string }
  | { type: 'check-finished'; step: number; result: CheckResult }
  | { type: 'attempt-failed'; step: number; cause: string }
  | { type: 'attempt-cut-short'; step: number; cause: string }
  | { type: 'work-set-aside'; step: number; savedAs?: string }
  | { type: 'work-restoring'; step: number }
  | { type: 'work-restored'; step: number; base: string; tree: string; conflicts: string[] }
  | { type: 'commit-pending'; step: number; tree: string }
  | { type: 'work-committed'; step: number; summary: string; evidence: Evidence }
  | { type: 'claims-held'; step: number; steps: number[] }
  | { type: 'step-completed'; step: number; commit: string; summary: string }
  | { type: 'step-stopped'; step: number; status: 'error' | 'blocked'; reason: string; requested?: true }
  | { type: 'step-reset'; step: number; discarded?: boolean; savedAs?: string; answered?: true }
  | { type: 'phase-completed' }
  | { type: 'pushed'; branch: string }
  | { type: 'run-ended'; outcome: Outcome; error?: RunError };

/** An event as it is stored: one line of JSON, numbered from 1 in each run. */
export type Entry = RunEvent & { v: typeof JOURNAL_VERSION; seq: number; at: string; phase: string };

export type Listener = (entry: Entry) => void;

/** The tokens that an event accounts for, whichever role used them. */
export function tokensOf(entry: Entry): Tokens {
  if (entry.type === 'call-ended') return entry.call.tokens;
  return 'tokens' in entry ? entry.tokens : NO_TOKENS;
}
