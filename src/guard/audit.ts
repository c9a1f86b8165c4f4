import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { timestamp } from '../system/clock.ts';
import { errorCode } from '../system/errors.ts';
import { sha256 } from '../system/hash.ts';
import { countCharacters } from '../system/text.ts';
import { callText } from './approvals/call-identity.ts';
import { parseRecord } from './approvals/records.ts';
import type { Call } from './policy.ts';
import type { GuardDecision, RuleMatch, Ruling } from './ruling.ts';
import type { SessionFile } from './session-file.ts';

export interface AuditEntry {
  version: 1;
  at: string;
  decision: GuardDecision;
  rule: string | null;
  phase?: string;
  step?: number;
  tool: string;
  /** The approvals that let the call through. */
  grants?: string[];
  hash?: string;
  length?: number;
}

// A short command can be guessed from its hash and length.
const UNHASHED = new Set(['floor/secret-read', 'floor/billing', 'stage-secret']);

const auditFile = (stateDir: string): string => join(stateDir, 'audit.jsonl');

/** Appends one line, which never holds the command. A failed write changes no decision. */
export function audit(
  { policy, scope }: SessionFile,
  call: Call,
  matches: readonly RuleMatch[],
  { decision, rule, grants }: Ruling & { grants?: string[] },
): void {
  const text = callText(call);
  const isHashed = !matches.some((match) => UNHASHED.has(match.rule));
  const entry: AuditEntry = {
    version: 1,
    at: timestamp(),
    decision,
    rule,
    phase: scope.phase,
    step: scope.step,
    tool: call.tool,
    grants,
    ...(isHashed ? { hash: sha256(text), length: countCharacters(text) } : {}),
  };
  try {
    mkdirSync(policy.places.state, { recursive: true });
    appendFileSync(auditFile(policy.places.state), `${JSON.stringify(entry)}\n`);
  } catch {
    // A full disk must neither stop harmless work nor let a denied call through.
  }
}

/** Oldest first. A line that a crash cut short is passed over. */
export function readAudit(stateDir: string): AuditEntry[] {
  try {
    return readFileSync(auditFile(stateDir), 'utf8')
      .split('\n')
      .flatMap((line) => parseRecord<AuditEntry>(line, ['at', 'decision', 'tool']) ?? []);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw error;
  }
}
