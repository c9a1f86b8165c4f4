import { join } from 'node:path';
import { timestamp } from '../../system/clock.ts';
import { sha256 } from '../../system/hash.ts';
import type { Ruling } from '../ruling.ts';
import type { Scope, SessionFile } from '../session-file.ts';
import type { CallDescription } from './call-identity.ts';
import { readRecords, writeRecord } from './records.ts';

/** A call that was stopped with `ask`, and waits for a person. */
export interface Request extends CallDescription, Scope {
  version: 1;
  id: string;
  rule: string;
  reason: string;
  askedAt: string;
  /** Set when the call waits for the answer, as is `stepHash`: the step as that call's session knows it. */
  waitsUntil?: string;
}

export const requestsFolder = (stateDir: string): string => join(stateDir, 'approvals', 'requests');

/** Returns its id, which is the same however often the call is made, or undefined if it cannot be saved. */
export function queueRequest(
  session: SessionFile,
  call: CallDescription,
  { rule, reason }: Ruling,
): string | undefined {
  const { phase, step } = session.scope;
  const id = sha256(JSON.stringify([phase, step, call.hash])).slice(0, 10);
  const { state } = session.policy.places;
  if (readRequests(state).some((waiting) => waiting.id === id)) return id;
  const request: Request = {
    version: 1,
    id,
    phase,
    step,
    rule: rule ?? '',
    reason,
    askedAt: timestamp(),
    ...call,
  };
  try {
    writeRecord(requestsFolder(state), request);
    return id;
  } catch {
    return undefined;
  }
}

/** Oldest first. */
export async function waitingRequests(
  { stateDir }: { stateDir: string },
  phase?: string,
): Promise<Request[]> {
  return readRequests(stateDir)
    .filter((request) => phase === undefined || request.phase === phase)
    .sort((a, b) => Date.parse(a.askedAt) - Date.parse(b.askedAt));
}

export function readRequests(stateDir: string): Request[] {
  return readRecords<Request>(requestsFolder(stateDir), ['rule', 'reason', 'command', 'hash', 'askedAt']);
}
