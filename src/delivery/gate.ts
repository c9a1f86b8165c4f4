import { isDeepStrictEqual } from 'node:util';
import { parseConfig } from '../config/load.ts';
import { followMoves } from '../config/moved-paths.ts';
import { type Config, CONFIG_FILE } from '../config/schema.ts';
import type { Evidence } from '../journal/evidence.ts';
import type { CheckResult, Waiver } from '../journal/verification.ts';
import { RepositoryFiles } from '../plan/repository-files.ts';
import { judgePhase } from '../state/evidence/judge.ts';
import { HarnessError } from '../system/errors.ts';
import type { Git } from '../system/git/git.ts';
import { note, warning } from '../verify/findings.ts';
import type { VerifyRequest } from '../verify/verify.ts';
import { parseWaivers, waiverName } from '../verify/waivers.ts';
import { forkPoint, verifyWorkTree, type WorkTreeVerification } from '../verify/work-tree.ts';
import { stepsSince } from './phase-base.ts';

interface GateRequest extends Pick<VerifyRequest, 'git' | 'config' | 'base' | 'onProgress'> {
  allow: Waiver[];
  /** A ref whose config is used in place of the work tree's. */
  configFrom?: string;
  waiversFromEvidence: boolean;
}

/** `harness verify`, under rules that the change being judged need not be trusted with. */
export async function verifyBranch(request: GateRequest): Promise<WorkTreeVerification> {
  const { git, base, configFrom: ref, onProgress } = request;
  const trusted = ref === undefined ? undefined : await configFrom(git, ref, request.config);
  if (trusted) onProgress?.({ type: 'check-finished', result: trusted.check });
  const settings = trusted?.config ?? request.config;
  const { config, waivers } =
    request.waiversFromEvidence && base !== undefined
      ? await withEvidenceWaivers(git, await forkPoint(git, base), settings)
      : { config: settings, waivers: [] };
  const result = await verifyWorkTree({
    git,
    config,
    base,
    allow: [...request.allow, ...waivers],
    onProgress,
  });
  if (trusted) result.verification.checks.unshift(trusted.check);
  return result;
}

/** The settings of `ref`, and a check that says how the branch's own differ. */
export async function configFrom(
  git: Git,
  ref: string,
  own: Config,
): Promise<{ config: Config; check: CheckResult }> {
  const commit = await git.resolve(ref);
  if (!commit) {
    const remedy = 'Name a commit, branch or tag. In a shallow clone, fetch it first.';
    throw new HarnessError('usage', `--config-from ${ref} is not a commit of this repository.`, remedy);
  }
  const bytes = await git.readFile(commit, CONFIG_FILE);
  const checkOf = (...findings: CheckResult['findings']): CheckResult => ({
    id: 'config',
    ok: true,
    findings,
    durationMs: 0,
  });
  const place = { file: CONFIG_FILE };
  if (!bytes)
    return {
      config: own,
      check: checkOf(warning('config-new', `${ref} has no config, so this one is used.`, place)),
    };

  const trusted = parseAt(ref, bytes);
  const theirs: Record<string, unknown> = trusted;
  const ours: Record<string, unknown> = own;
  const differing = Object.keys({ ...theirs, ...ours }).filter(
    (key) => !isDeepStrictEqual(theirs[key], ours[key]),
  );
  const findings = differing.map((key) => {
    const [was, is] = [theirs[key], ours[key]].map((value) => JSON.stringify(value) ?? 'unset');
    return warning('config-differs', `"${key}" is ${is} here. The check used ${was}, from ${ref}.`, place);
  });
  const files = new RepositoryFiles(git.root);
  const gone = [trusted.target, ...trusted.testProjects].filter((path) => files.find(path) === undefined);
  if (gone.length === 0) return { config: trusted, check: checkOf(...findings) };
  const moved = `${gone.join(', ')} is gone, so the paths of this config are used.`;
  return {
    config: followMoves(trusted, own, (path) => gone.includes(path)),
    check: checkOf(...findings, note('config-moved', moved, place)),
  };
}

/** What the steps since `base` were allowed: their waivers, and their exemptions from needing a test. */
async function withEvidenceWaivers(
  git: Git,
  base: string,
  config: Config,
): Promise<{ config: Config; waivers: Waiver[] }> {
  const steps: Evidence[] = [];
  for (const [phase, marks] of await stepsSince(git, base))
    for (const { evidence, confirmed } of (await judgePhase(git, phase, marks)).values())
      if (evidence && confirmed) steps.push(evidence);
  const exemptions = steps.flatMap((evidence) =>
    evidence.allowances
      .filter(
        ({ kind, subject }) =>
          kind === 'exemption' && !config.tdd.exclude.some(({ path }) => path === subject),
      )
      .map(({ subject: path, reason }) => ({ path, reason: `${reason} (from ${sourceOf(evidence)})` })),
  );
  const tdd = { ...config.tdd, exclude: [...config.tdd.exclude, ...exemptions] };
  return { config: { ...config, tdd }, waivers: steps.flatMap(waiversOf) };
}

/** A waiver of a whole step covers no more of the branch than it did of that step, where the evidence says what. */
export function waiversOf(evidence: Evidence): Waiver[] {
  const findings = evidence.checks.flatMap((check) => check.findings);
  const ungranted = (evidence.provisional ?? []).map(waiverName);
  return evidence.allowances
    .filter(({ kind, subject }) => kind === 'waiver' && !subject.startsWith('no-change'))
    .filter(({ subject }) => !ungranted.includes(subject))
    .flatMap(({ subject: name, reason, grantedBy, covered }) =>
      parseWaivers(name).flatMap((given): Waiver[] => {
        const waiver = {
          ...given,
          reason,
          grantedBy: `${grantedBy ?? "the plan's author"}, in ${sourceOf(evidence)}`,
        };
        if (given.subject || !covered) return [waiver];
        if (covered.length > 0) return covered.map((subject) => ({ ...waiver, subject }));
        const skipsACheck = given.waiver === 'no-red' || given.waiver === 'untested';
        return skipsACheck || findings.some(({ waivedBy }) => waivedBy === name) ? [waiver] : [];
      }),
    );
}

const sourceOf = ({ phase, step }: Evidence): string => `step ${step} of ${phase}`;

function parseAt(ref: string, bytes: Buffer): Config {
  try {
    return parseConfig(bytes).config;
  } catch (error) {
    if (!(error instanceof HarnessError)) throw error;
    const cause = error.diagnostics[0]?.message ?? error.message;
    throw new HarnessError(
      'usage',
      `The config of ${ref} cannot be used: ${cause}`,
      'Fix it on that branch.',
    );
  }
}
