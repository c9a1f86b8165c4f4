import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { inspectJsonFile } from '../../config/json-document.ts';
import type { Config } from '../../config/schema.ts';
import {
  commitMessage,
  type CommitText,
  readCommitMessage,
  stepMark,
  TRAILERS,
  workText,
} from '../../plan/commit-message.ts';
import { isHandoffOrRecord, isStepWork, phaseIndexPath, PLAN_FOLDERS, TOP_INDEX } from '../../plan/layout.ts';
import type { Step } from '../../plan/phase-index.ts';
import {
  changedPaths,
  changesBetween,
  type Snapshot,
  snapshotWork,
  uncommittedWork,
} from '../../plan/work-tree.ts';
import { jsonHash } from '../../state/trailers.ts';
import { HarnessError } from '../../system/errors.ts';
import { listIfExists } from '../../system/files.ts';
import type { Git } from '../../system/git/git.ts';
import { moveBranch } from '../../system/git/refs.ts';
import { readStatus, readStatusWithin, type WorkTreeStatus } from '../../system/git/trees.ts';
import { commitPaths, leftBranchError } from './commit-paths.ts';
import { hookError } from './hooks.ts';

/** A phase, its branch, and the work tree that it runs in. */
export interface PhaseBranch {
  git: Git;
  phase: string;
  branch: string;
}

export interface Committer extends PhaseBranch {
  config: Config;
}

export interface VerifiedWork {
  step: Step;
  summary: string;
  base: string;
  /** The tree that was verified. */
  tree: string;
}

export type WorkCommit =
  | { kind: 'committed' }
  | { kind: 'refused'; output: string }
  /** A hook or a person changed files meanwhile, so the work is not committed. */
  | { kind: 'changed'; paths: string[] };

export async function requireHead(git: Git): Promise<string> {
  const head = await git.head();
  if (head) return head;
  throw new HarnessError('environment', 'HEAD names no commit.', "Switch back to the phase's branch.");
}

/** HEAD's commit, unless someone has switched branch under the run. */
export function requireOnBranch({ head, branch }: WorkTreeStatus, own: string): string {
  if (head && branch === own) return head;
  throw leftBranchError(own);
}

/** Asked before a call whose result must be committed: it takes an identity, and a subject that can be filled. */
export async function requireCommittable({ git, phase, config }: Omit<Committer, 'branch'>): Promise<void> {
  commitMessage(git.root, config.git, phase, { summary: '' });
  await git.run(['var', 'GIT_COMMITTER_IDENT']);
}

/** Commits a step's verified work. `snapshot` is the work tree as it is now. */
export async function commitWork(
  committer: Committer,
  work: VerifiedWork,
  snapshot: Snapshot,
): Promise<WorkCommit> {
  const { git, phase, branch } = committer;
  requireOnBranch(snapshot, branch);
  // A run that died just after this commit has made it already.
  if (!snapshot.paths.some(isStepWork) && (await workCommitAtHead(git, phase, work.step)))
    return { kind: 'committed' };
  const now = (await undoWorkCommit(committer, work.step)) ? await snapshotWork(git) : snapshot;
  const first = await tryWorkCommit(committer, work, now);
  if (first.kind !== 'refused') return first;

  // A formatter refuses the commit whose files it has changed.
  const after = await snapshotWork(git);
  if (after.tree === now.tree) return first;
  const paths = (await changesBetween(git, work.tree, after.tree)).map(({ path }) => path);
  return paths.length > 0 ? { kind: 'changed', paths } : tryWorkCommit(committer, work, after);
}

async function tryWorkCommit(
  { git, phase, branch, config }: Committer,
  { step, summary, base, tree }: VerifiedWork,
  status: Snapshot,
): Promise<WorkCommit> {
  const parent = requireOnBranch(status, branch);
  const belongs = (path: string): boolean => isStepWork(path) || isHandoffOrRecord(path);
  const message = commitMessage(git.root, config.git, phase, {
    ...workText(step),
    body: summary,
    trailers: { [TRAILERS.base]: base, [TRAILERS.step]: stepMark(phase, step.step) },
  });
  const made = await commitPaths(git, config, {
    status,
    paths: status.paths.filter(belongs),
    belongs,
    message,
  });
  if ('refusal' in made) return { kind: 'refused', output: made.refusal.output };

  // Only a hook, or the time that it takes, can leave more behind, and a scan of a large work tree is slow.
  const [left, changed] = await Promise.all([
    made.ranHook ? readStatus(git) : undefined,
    changedPaths(git, tree, made.commit),
  ]);
  if (left) requireOnBranch(left, branch);
  const uncommitted = left ? uncommittedWork(git.root, left) : [];
  const paths = [...new Set([...changed, ...uncommitted])].filter(isStepWork);
  if (paths.length === 0) return { kind: 'committed' };
  await moveBranch(git, branch, { from: made.commit, to: parent });
  return { kind: 'changed', paths };
}

/** The last commit, if it is the work commit that Harness made for this step. */
export async function workCommitAtHead(
  git: Git,
  phase: string,
  step: Step,
): Promise<{ commit: string; parent: string; base: string; summary: string } | undefined> {
  const log = await git.read(['log', '-1', '--ignore-missing', '--format=%H%x00%P%x00%B', 'HEAD', '--']);
  const [commit = '', parent = '', message = ''] = log.split('\0');
  const { subject, body, trailers } = readCommitMessage(message);
  const base = trailers.get(TRAILERS.base);
  const mark = trailers.get(TRAILERS.step);
  // Before there was a trailer for it, the subject named the step.
  const isOwn = mark
    ? mark === stepMark(phase, step.step)
    : subject.includes(`feat(${phase}): step ${step.step} — `);
  return base && isOwn ? { commit, parent, base, summary: body } : undefined;
}

/** Takes the step's work commit off the branch, if it is the last one there. The work stays in the tree. */
export async function undoWorkCommit({ git, phase, branch }: PhaseBranch, step: Step): Promise<boolean> {
  const made = await workCommitAtHead(git, phase, step);
  // With another branch checked out, the commit is the only copy of the work.
  if (!made || (await git.branch()) !== branch) return false;
  await moveBranch(git, branch, { from: made.commit, to: made.parent });
  return true;
}

export async function closingCommitAtHead(git: Git, phase: string): Promise<boolean> {
  const { subject, trailers } = readCommitMessage(await git.read(['log', '-1', '--format=%B']));
  return (
    trailers.get(TRAILERS.completed) === phase || subject.includes(`chore(${phase}): mark phase completed`)
  );
}

export function commitClosing(committer: Committer): Promise<void> {
  const { phase } = committer;
  const text = { summary: 'mark phase completed', trailers: { [TRAILERS.completed]: phase } };
  return commitChore(committer, (path) => path === TOP_INDEX || path === phaseIndexPath(phase), text);
}

/** Commits the uncommitted files in `folders` that `belongs` picks. An undefined branch is a detached HEAD. */
export async function commitChore(
  { git, phase, branch, config }: Omit<Committer, 'branch'> & { branch: string | undefined },
  belongs: (path: string) => boolean,
  text: CommitText,
  folders: readonly string[] = PLAN_FOLDERS,
): Promise<void> {
  // Evidence and reviews are committed even where git ignores them: in any other clone nothing would be proved.
  const sealed = (await listIfExists(join(git.root, 'docs/phase', phase)))
    .map((name) => `docs/phase/${phase}/${name}`)
    .filter((path) => path.endsWith('.json') && belongs(path));
  const readSealed = (): unknown[] => sealed.map((path) => inspectJsonFile(git.root, path).value?.value);
  const written = readSealed();
  let message = commitMessage(git.root, config.git, phase, text);

  // A formatter refuses the commit whose files it has changed, so there are two tries.
  for (let tries = 1; ; tries++) {
    const status = await readStatusWithin(git, folders);
    if (status.branch !== branch) throw leftBranchError(branch);
    const paths = [...new Set([...status.files.map(({ path }) => path).filter(belongs), ...sealed])];
    const made = await commitPaths(git, config, { status, paths, belongs, message });
    if (!('refusal' in made)) return;
    if (tries === 2) throw hookError(git, made.refusal, readCommitMessage(message).subject);
    // Sorting a file's keys changes its hash, but not what it says.
    for (const [index, value] of readSealed().entries())
      if (isDeepStrictEqual(value, written[index]))
        message = message.replace(jsonHash(written[index]), jsonHash(value));
  }
}
