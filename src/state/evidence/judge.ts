import type { Evidence } from '../../journal/evidence.ts';
import { evidencePath } from '../../plan/layout.ts';
import { isCompleted, type Step } from '../../plan/phase-index.ts';
import { foldName } from '../../plan/phase-name.ts';
import { listIfExists } from '../../system/files.ts';
import type { Git } from '../../system/git/git.ts';
import { waiverName } from '../../verify/waivers.ts';
import { type EvidenceHistory, readEvidenceHistory } from './history.ts';
import { type EvidenceFile, readEvidenceFile } from './read.ts';
import { findSquashes, holdsVerifiedCode } from './squash.ts';

/** How a step's completion mark stands against its evidence and against git. */
export interface EvidenceStatus {
  state: 'verified' | 'no-evidence' | 'contradicted' | 'rewritten' | 'uncommitted';
  reason?: string;
  /** Absent when there is none to believe. */
  evidence?: Evidence;
  /** Git confirms it: a trailer names the file's hash or, after a squash, the code is the verified one. */
  confirmed?: boolean;
}

type Mark = Pick<Step, 'step' | 'status' | 'commit' | 'granted'>;

/** The status of every completed step, by phase and step number. With no evidence, git is not asked. */
export async function judgeEvidence(
  git: Git,
  phases: readonly { phase: string; steps: readonly Mark[] }[],
): Promise<Map<string, Map<number, EvidenceStatus>>> {
  const recorded = new Set((await listIfExists(`${git.root}/docs/phase`)).map(foldName));
  const marked = phases.map(({ phase, steps }) => {
    const fileOf = ({ step }: Mark): EvidenceFile =>
      recorded.has(foldName(phase))
        ? readEvidenceFile(git.root, evidencePath(phase, step))
        : { kind: 'missing', path: evidencePath(phase, step) };
    const completed = steps.filter(isCompleted);
    return { phase, marks: completed.map((mark) => ({ mark, file: fileOf(mark) })) };
  });
  const files = marked
    .flatMap(({ marks }) => marks)
    .flatMap(({ file }) => (file.kind === 'read' ? { hash: file.hash, commit: file.evidence.commit } : []));
  const history = await readEvidenceHistory(git, files);
  return new Map(
    marked.map(({ phase, marks }) => [
      phase,
      new Map(marks.map(({ mark, file }) => [mark.step, statusOf(phase, mark, file, history)])),
    ]),
  );
}

/** For one phase there is time to look for the squashes that dropped its trailers. */
export async function judgePhase(
  git: Git,
  phase: string,
  steps: readonly Mark[],
): Promise<Map<number, EvidenceStatus>> {
  const statuses =
    (await judgeEvidence(git, [{ phase, steps }])).get(phase) ?? new Map<number, EvidenceStatus>();
  const unconfirmed = [...statuses.values()].flatMap(
    ({ confirmed, evidence }) => (!confirmed && evidence) || [],
  );
  for (const squash of await findSquashes(git, phase, unconfirmed)) {
    if (!(await holdsVerifiedCode(git, squash))) continue;
    const reason = `It was squashed into ${squash.commit.slice(0, 12)}, which holds the verified code.`;
    for (const evidence of squash.evidence)
      statuses.set(evidence.step, { state: 'rewritten', reason, evidence, confirmed: true });
  }
  return statuses;
}

function statusOf(phase: string, mark: Mark, file: EvidenceFile, history: EvidenceHistory): EvidenceStatus {
  const contradicted = (reason: string): EvidenceStatus => ({ state: 'contradicted', reason });
  if (file.kind !== 'read') {
    if (file.kind === 'unreadable') return contradicted(`${file.path} cannot be read as evidence.`);
    const reason = file.kind === 'newer' ? `${file.path} was written by a newer Harness.` : undefined;
    return { state: 'no-evidence', reason };
  }
  const { path } = file;
  const evidence = withLaterGrants(file.evidence, mark);
  const tree = history.trees.get(evidence.commit);
  const confirmed = history.named.has(file.hash);
  if (!confirmed && (tree !== undefined || !history.untouched.has(path)))
    return contradicted(`${path} is not as Harness wrote it: no commit names its hash.`);
  const mismatch = mismatchOf(phase, mark, evidence, tree);
  if (mismatch) return contradicted(mismatch);
  if (!history.committed.has(foldName(path))) {
    const reason = `${path} is not committed, so no other clone has it. Git may be ignoring it.`;
    return { state: 'uncommitted', reason, evidence, confirmed };
  }
  if (tree !== undefined) return { state: 'verified', evidence, confirmed };
  const cause = history.isShallow ? 'This clone is shallow' : 'The history was rewritten';
  const reason = `${cause}, and the verified commit ${evidence.commit.slice(0, 12)} is not in it.`;
  return { state: 'rewritten', reason, evidence, confirmed };
}

/** Evidence is never rewritten, so only the index says who has granted a provisional step's waivers since. */
function withLaterGrants(evidence: Evidence, { granted }: Mark): Evidence {
  if (!evidence.provisional || !granted) return evidence;
  const granters = new Map(granted.map((grant) => [waiverName(grant), grant.grantedBy]));
  return {
    ...evidence,
    provisional: evidence.provisional.filter((request) => !granters.has(waiverName(request))),
    allowances: evidence.allowances.map((allowance) => ({
      ...allowance,
      grantedBy: granters.get(allowance.subject) ?? allowance.grantedBy,
    })),
  };
}

function mismatchOf(
  phase: string,
  mark: Mark,
  evidence: Evidence,
  tree: string | undefined,
): string | undefined {
  const commit = evidence.commit.slice(0, 12);
  // Harness 0.1.0 masked a secret even in a phase's name, which can hold no asterisk of its own.
  const isOfPhase = evidence.phase.includes('***') || foldName(evidence.phase) === foldName(phase);
  if (!isOfPhase || evidence.step !== mark.step)
    return `The evidence is that of step ${evidence.step} of ${evidence.phase}.`;
  if (mark.commit && !evidence.commit.startsWith(mark.commit))
    return `The index names the commit ${mark.commit.slice(0, 12)}, and the evidence ${commit}.`;
  if (tree !== undefined && tree !== evidence.tree)
    return `The commit ${commit} does not hold the verified tree.`;
  const failed = evidence.checks.find(({ ok }) => !ok);
  return failed && `The evidence shows that the ${failed.id} check failed.`;
}
