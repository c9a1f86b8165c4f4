import { join } from 'node:path';
import { handoffPath, isStepWork, stepRecordPath } from '../../plan/layout.ts';
import { readTextFile } from '../../plan/text-file.ts';
import { changedPaths, snapshotWork } from '../../plan/work-tree.ts';
import { revertFiles } from '../../system/git/revert.ts';
import { listSome } from '../../system/text.ts';
import type { ActiveStep } from '../step/active-step.ts';
import { editText, withBlock } from './records.ts';

/** For a person who gave no summary: the subjects of their commits, else the files that they changed. */
export async function summarizeByHand({ git, base }: ActiveStep): Promise<string> {
  const subjects = await git.run(['log', '--reverse', '--no-merges', '--format=%s', `${base}..HEAD`, '--']);
  if (subjects.trim()) return `Done by hand: ${listSome(subjects.trim().split('\n'))}`;
  const changed = await changedPaths(git, base, (await snapshotWork(git)).tree);
  return `Done by hand, in ${listSome(changed.filter(isStepWork)) || 'no file'}`;
}

/**
 * A handoff that the agent wrote as it gave up would tell the next step that this one is stuck. Unless the
 * person has rewritten it, it moves into the step's record, and the handoff from before the step returns.
 */
export async function retireStaleHandoff({ git, phase, step, base, log }: ActiveStep): Promise<void> {
  const { keptTree, attempts } = log.progress;
  const handoff = handoffPath(phase);
  if (!keptTree || attempts.at(-1)?.outcome === 'unfinished') return;
  const differs = async (from: string, to: string): Promise<boolean> =>
    (await changedPaths(git, from, to)).includes(handoff);
  if (!(await differs(base, keptTree)) || (await differs(keptTree, (await snapshotWork(git)).tree))) return;
  const text = `## The agent's handoff, before a person finished the step\n\n${await readTextFile(git.root, handoff)}`;
  await editText(join(git.root, stepRecordPath(phase, step.step)), (record) =>
    withBlock(record, 'handoff', text),
  );
  await revertFiles(git, base, [handoff]);
}
