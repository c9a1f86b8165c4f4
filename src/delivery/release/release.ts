import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Config } from '../../config/schema.ts';
import type { Verification } from '../../journal/verification.ts';
import { isPlanFile } from '../../plan/plan-files.ts';
import { uncommittedWork } from '../../plan/work-tree.ts';
import { errorCode, HarnessError } from '../../system/errors.ts';
import { splitNul } from '../../system/git/git.ts';
import { readStatus } from '../../system/git/trees.ts';
import { newLogFolder } from '../../system/log-folder.ts';
import { describeFailure } from '../../verify/failure-text.ts';
import { type Candidate, readCandidate } from './candidate.ts';
import {
  checkChangelog,
  checkEvidence,
  checkRequests,
  checkReview,
  checkSteps,
  checkTree,
  failed,
  passed,
  type ReleaseCheck,
} from './checks.ts';
import { type CloneRequest, verifyFreshClone } from './fresh-clone.ts';
import { type ReleaseOptions, type ReleaseOutput, writeOutput } from './output.ts';
import { reverifySquashes } from './reverify.ts';
import { checkTag } from './tag.ts';

interface ReleaseRequest extends ReleaseOptions, Pick<CloneRequest, 'onProgress'> {
  config: Config;
  reverify?: boolean;
  onCheck(this: void, check: ReleaseCheck): void;
}

export interface Release {
  ok: boolean;
  phase: string;
  commit: string;
  checks: ReleaseCheck[];
  /** Of the fresh clone. Absent if an earlier check failed. */
  verification?: Verification;
  /** Absent unless every check passed. */
  output?: ReleaseOutput;
}

/** `harness release`. It changes nothing in the work tree or in git, and publishes nothing. */
export async function releasePhase(request: ReleaseRequest): Promise<Release> {
  const { git, phase, out, onCheck } = request;
  if (out !== undefined) await requireEmptyFolder(out);
  const candidate = await readCandidate(git, phase, request.base);
  const { commit } = candidate;
  const checks = await cheapChecks(request, candidate);
  for (const check of checks) onCheck(check);
  if (checks.some(({ ok }) => !ok)) return { ok: false, phase, commit, checks };

  const logDir = await newLogFolder(join(git.stateDir, 'delivery', 'release'));
  if (request.reverify) {
    const again = await reverifySquashes({ ...request, logDir }, phase, candidate.evidenceByStep.values());
    checks.push(again);
    onCheck(again);
    if (!again.ok) return { ok: false, phase, commit, checks };
  }
  const verification = await verifyFreshClone({ ...request, commit, logDir });
  checks.push(cloneCheck(verification, logDir));
  // The pack is copied from the work tree, which a person may have changed in the minutes that the build took.
  const status = await readStatus(git);
  if (status.head !== commit || uncommittedWork(git.root, status).some(isPlanFile))
    throw new HarnessError('failed', 'The repository changed during the release.', 'Run the command again.');
  const result = { ok: verification.ok, phase, commit, checks, verification };
  return result.ok
    ? { ...result, output: await writeOutput(request, candidate, checks, verification) }
    : result;
}

async function requireEmptyFolder(folder: string): Promise<void> {
  const isFree = await readdir(folder).then(
    (names) => names.length === 0,
    (error: unknown) => errorCode(error) === 'ENOENT',
  );
  if (!isFree) throw new HarnessError('usage', `--out ${folder} is not an empty folder.`, 'Name a new one.');
}

async function cheapChecks(
  { git, tag, noReview, reverify }: ReleaseRequest,
  candidate: Candidate,
): Promise<ReleaseCheck[]> {
  const { commit, changes, uncommitted } = candidate;
  const files = splitNul(await git.run(['ls-tree', '-r', '-z', '--name-only', commit]));
  return [
    checkSteps(candidate),
    ...checkRequests(candidate),
    checkEvidence(candidate, reverify),
    checkTree(uncommitted),
    checkReview(candidate, noReview),
    checkChangelog(files, changes),
    ...(tag === undefined ? [] : [await checkTag(git, tag, commit)]),
  ];
}

function cloneCheck(verification: Verification, logDir: string): ReleaseCheck {
  const { ok, fault } = verification;
  if (ok) return passed('fresh-clone', 'A fresh clone restores, builds and passes its tests.');
  if (fault)
    return failed('fresh-clone', `A fresh clone could not be verified. ${fault.message}\n${fault.remedy}`);
  const hint = 'If it passes here, it needs a file that is not committed: see `git status --ignored`.';
  return failed(
    'fresh-clone',
    `A fresh clone fails. ${describeFailure(verification)}\n${hint}\nFull logs: ${logDir}`,
  );
}
