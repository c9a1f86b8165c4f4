import { join } from 'node:path';
import { inspectJson } from '../config/json-document.ts';
import { exists } from '../system/files.ts';
import type { Git } from '../system/git/git.ts';
import { evidencePath, phaseIndexPath } from './layout.ts';
import { isCompleted, type Step } from './phase-index.ts';
import { statusInIndex } from './status.ts';

/** The steps that the work tree calls completed while HEAD has them unfinished. Any others are history. */
export async function findClaims(git: Git, phase: string, steps: readonly Step[]): Promise<Step[]> {
  const completed = steps.filter(isCompleted);
  if (completed.length === 0) return [];
  const file = phaseIndexPath(phase);
  const committed = await git.readFile('HEAD', file);
  if (!committed) return claimsWithNoCommittedIndex(git, phase, steps);
  const before = statusInIndex(phase, inspectJson(committed, file));
  // A broken index, which the person has fixed since, has no steps and so says nothing of any.
  const unfinished = new Set(before.steps.filter((step) => !isCompleted(step)).map(({ step }) => step));
  return completed.filter(({ step }) => unfinished.has(step));
}

/** Where git ignores the index: from the first step that Harness worked on, only evidence makes history. */
async function claimsWithNoCommittedIndex(git: Git, phase: string, steps: readonly Step[]): Promise<Step[]> {
  const checkpoints = await git.read(['for-each-ref', '--format=%(refname)', `refs/harness/${phase}/`]);
  const first = steps.findIndex((step) => checkpoints.includes(`/step${step.step}-attempt`));
  const completed = first < 0 ? [] : steps.slice(first).filter(isCompleted);
  const proved = await Promise.all(
    completed.map((step) => exists(join(git.root, evidencePath(phase, step.step)))),
  );
  return completed.filter((_, index) => !proved[index]);
}
