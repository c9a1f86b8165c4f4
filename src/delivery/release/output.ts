import { join, relative, resolve, sep } from 'node:path';
import { portableJson } from '../../journal/portable.ts';
import type { Verification } from '../../journal/verification.ts';
import { evidencePath, phaseIndexPath, stepFilePath } from '../../plan/layout.ts';
import { phaseTitle } from '../../plan/phase-plan.ts';
import { reviewPath, specPath } from '../../plan/plan-files.ts';
import { type Acceptance, judgeCriteria } from '../../state/criteria.ts';
import { timestamp } from '../../system/clock.ts';
import { readIfExists, remove, writeAtomically } from '../../system/files.ts';
import type { Git } from '../../system/git/git.ts';
import { sha256 } from '../../system/hash.ts';
import { type Candidate } from './candidate.ts';
import type { ReleaseCheck } from './checks.ts';
import { ghCommand } from './gh-command.ts';
import { openPointsOf, pullRequestText, type ReleaseFacts, describeWaivers } from './pull-request.ts';

export interface ReleaseOptions {
  git: Git;
  phase: string;
  noReview: boolean;
  /** These three are as the person typed them. */
  tag?: string;
  base?: string;
  out?: string;
}

export interface ReleaseOutput {
  pack: string;
  pullRequest: string;
  acceptance: Acceptance;
  branch?: string;
  command: string;
}

/** Writes the pull request text and the evidence pack of a candidate that passed every check. */
export async function writeOutput(
  request: ReleaseOptions,
  candidate: Candidate,
  checks: ReleaseCheck[],
  clone: Verification,
): Promise<ReleaseOutput> {
  const { git, phase, noReview, tag, out } = request;
  const { commit, branch, base, plan } = candidate;
  const facts: ReleaseFacts = { ...candidate, noReview, clone };
  const acceptance = judgeCriteria(facts);
  const record = {
    version: 1,
    phase,
    base,
    commit,
    branch,
    tag,
    noReview,
    checkedAt: timestamp(),
    checks,
    verification: clone,
    acceptance,
    waivers: describeWaivers(facts),
    openPoints: openPointsOf(facts, acceptance),
  };

  const pack =
    out === undefined ? join(git.stateDir, 'releases', `${phase}-${commit.slice(0, 12)}`) : resolve(out);
  if (out === undefined) await remove(pack);
  await writePack(git.root, pack, candidate, {
    'pull-request.md': pullRequestText(facts),
    'release.json': portableJson(record, git.root),
  });
  const pullRequest = join(pack, 'pull-request.md');
  const command = ghCommand({
    title: phaseTitle(plan),
    bodyFile: relative(process.cwd(), pullRequest).replaceAll(sep, '/'),
    head: branch,
    base: await branchNamedBy(git, request.base),
  });
  return { pack, pullRequest, acceptance, branch, command };
}

async function branchNamedBy(git: Git, typed: string | undefined): Promise<string | undefined> {
  if (typed === undefined) return undefined;
  const { stdout } = await git.attempt([
    'rev-parse',
    '--verify',
    '--symbolic-full-name',
    '--end-of-options',
    typed,
  ]);
  return /^refs\/(?:heads|remotes\/[^/]+)\/(.+)$/.exec(stdout.trim())?.[1];
}

/** Adds copies of the plan, the evidence and the review. The checksums come last, so a pack that has them is whole. */
async function writePack(
  root: string,
  folder: string,
  { plan }: Candidate,
  texts: Record<string, string>,
): Promise<void> {
  const { phase, steps } = plan;
  const files = new Map<string, Buffer | string>(Object.entries(texts));
  const ofSteps = steps.flatMap(({ step }) => [stepFilePath(phase, step), evidencePath(phase, step)]);
  for (const path of [specPath(phase), phaseIndexPath(phase), reviewPath(phase), ...ofSteps]) {
    const bytes = await readIfExists(join(root, path));
    if (bytes) files.set(path, bytes);
  }
  for (const [path, bytes] of files) await writeAtomically(join(folder, path), bytes);
  const sums = [...files].map(([path, bytes]) => `${sha256(bytes)}  ${path}\n`);
  await writeAtomically(join(folder, 'SHA256SUMS'), sums.join(''));
}
