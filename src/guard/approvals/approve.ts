import { randomBytes } from 'node:crypto';
import type { Config } from '../../config/schema.ts';
import { positionOfStep, readPhaseIndex } from '../../plan/phase-index.ts';
import { timestamp } from '../../system/clock.ts';
import { HarnessError } from '../../system/errors.ts';
import type { Git } from '../../system/git/git.ts';
import { oneLine } from '../../system/text.ts';
import { type Scope, SESSION_VARIABLE } from '../session-file.ts';
import { type Grant, grantsFolder, isLive, readGrants } from './grants.ts';
import { isFor, scopeOf } from './permissions.ts';
import type { Proposal } from './proposals.ts';
import { removeRecord, writeRecord } from './records.ts';
import { type Request, requestsFolder, waitingRequests } from './requests.ts';

type Terms = Omit<Grant, 'version' | 'id' | 'grantedAt' | 'expiresAt'>;

const HOUR_MS = 3_600_000;

/** Each grant replaces an earlier one for the same thing, so that uses never add up. */
export function grantProposals(git: Git, config: Config, proposals: readonly Proposal[]): Grant[] {
  return proposals.map(({ scope, kind, value, reason, uses }) =>
    save(git, config, { ...scope, kind, value, reason, uses }),
  );
}

/** Grants exactly one queued call, once, and takes it off the queue. */
export async function grantRequest(git: Git, config: Config, id: string): Promise<Grant> {
  const request = (await waitingRequests(git)).find((waiting) => waiting.id === id.toLowerCase());
  if (!request) {
    const remedy = 'See the waiting requests with `harness guard grants`.';
    throw new HarnessError('usage', `No request "${oneLine(id, 40)}" is waiting.`, remedy);
  }
  const { command: value, hash: callHash, reason } = request;
  const scope = await currentScope(git, request);
  const grant = save(git, config, { ...scope, kind: 'call', value, callHash, reason, uses: 1 });
  removeRecord(requestsFolder(git.stateDir), request.id);
  return grant;
}

/** Removes the chosen grants and waiting requests, and returns their ids. */
export async function revoke(
  git: Git,
  isChosen: (record: Scope & { id: string }) => boolean,
): Promise<string[]> {
  const grants = readGrants(git.stateDir).filter(isChosen);
  const requests = (await waitingRequests(git)).filter(isChosen);
  for (const { id } of grants) removeRecord(grantsFolder(git.stateDir), id);
  for (const { id } of requests) removeRecord(requestsFolder(git.stateDir), id);
  return [...grants, ...requests].map(({ id }) => id);
}

/** The guard cannot see into a script, so the commands that decide for a person also look for themselves. */
export function refuseInsideAgent(): void {
  if (process.env[SESSION_VARIABLE] === undefined) return;
  const remedy = 'A person runs this command, in a terminal of their own.';
  throw new HarnessError('blocked', 'An agent cannot give or revoke approvals.', remedy);
}

async function currentScope(git: Git, { phase, step, stepHash, waitsUntil }: Request): Promise<Scope> {
  // A call that is waiting may run in another work tree, whose plan is not the one here.
  if (waitsUntil && Date.parse(waitsUntil) > Date.now()) return { phase, step, stepHash };
  if (phase === undefined || step === undefined) return { phase };
  const index = await readPhaseIndex(git.root, phase);
  return scopeOf(git.root, phase, index.steps[positionOfStep(index, phase, step)]);
}

function save({ stateDir }: Git, { guard }: Config, terms: Terms): Grant {
  const folder = grantsFolder(stateDir);
  for (const old of readGrants(stateDir)) {
    const sameStep = old.phase === terms.phase && old.step === terms.step;
    const isReplaced = sameStep && isFor(old, terms) && old.callHash === terms.callHash;
    if (isReplaced || !isLive(old)) removeRecord(folder, old.id);
  }
  const expiresAt = timestamp(new Date(Date.now() + guard.grantHours * HOUR_MS));
  const grant: Grant = {
    version: 1,
    id: randomBytes(5).toString('hex'),
    ...terms,
    grantedAt: timestamp(),
    expiresAt,
  };
  writeRecord(folder, grant);
  return grant;
}
