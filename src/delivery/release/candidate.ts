import { inspectJson } from '../../config/json-document.ts';
import { inspectConfig } from '../../config/load.ts';
import { CONFIG_FILE } from '../../config/schema.ts';
import type { Step } from '../../plan/phase-index.ts';
import { foldName } from '../../plan/phase-name.ts';
import { workBetween } from '../../plan/plan-files.ts';
import { uncommittedWork } from '../../plan/work-tree.ts';
import { readApproval } from '../../state/approval.ts';
import { type PhaseFacts, readPhaseFacts } from '../../state/criteria.ts';
import { HarnessError } from '../../system/errors.ts';
import type { Git } from '../../system/git/git.ts';
import { type Change, readStatus } from '../../system/git/trees.ts';
import { findPhaseBase, stepsSince, withMergedBranches } from '../phase-base.ts';

/** What is up for release. */
export interface Candidate extends PhaseFacts {
  commit: string;
  branch: string | undefined;
  base: string | undefined;
  /** The phase's own, without what was merged in. */
  changes: Change[];
  /** The files that commits outside the steps changed after the last step. */
  laterFiles: string[];
  /** By phase, the steps of other phases that are among the changes. */
  otherPhases: Map<string, Step[]>;
  planChanged: boolean;
  /** The warning codes that the config let stay warnings before these changes. */
  toleratedBefore: string[];
  uncommitted: string[];
}

export async function readCandidate(git: Git, phase: string, typed: string | undefined): Promise<Candidate> {
  const [facts, status] = await Promise.all([readPhaseFacts(git, phase), readStatus(git)]);
  const { head: commit, branch } = status;
  if (!commit)
    throw new HarnessError('failed', 'The repository has no commit to release.', 'Run the phase first.');
  const { base, compareWith } = await findPhaseBase(git, phase, facts.evidenceByStep, typed);
  const recorded = await stepsSince(git, compareWith);
  return {
    ...facts,
    commit,
    branch,
    base,
    changes: await workBetween(git, compareWith, commit),
    laterFiles: await filesAfterLastStep(git, facts, commit),
    otherPhases: new Map([...recorded].filter(([name]) => foldName(name) !== foldName(phase))),
    planChanged: ['changed', 'unapproved'].includes((await readApproval(git.root, phase)).state),
    toleratedBefore: await toleratedAt(git, compareWith),
    uncommitted: uncommittedWork(git.root, status),
  };
}

async function toleratedAt(git: Git, commit: string | undefined): Promise<string[]> {
  const bytes = commit && (await git.readFile(commit, CONFIG_FILE));
  return (bytes && inspectConfig(inspectJson(bytes, CONFIG_FILE)).value?.warningsNotAsErrors) || [];
}

async function filesAfterLastStep(git: Git, { evidenceByStep }: PhaseFacts, head: string): Promise<string[]> {
  const commits = [...evidenceByStep.values()].map(
    ({ state, evidence }) => state === 'verified' && evidence?.commit,
  );
  if (commits.length === 0 || !commits.every((commit) => typeof commit === 'string')) return [];
  const last = (await git.run(['merge-base', '--independent', ...commits])).split('\n')[0] ?? head;
  const changes = await workBetween(git, await withMergedBranches(git, last, last), head);
  return changes.map(({ path }) => path);
}
