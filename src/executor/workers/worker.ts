import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { phaseIndexPath } from '../../plan/layout.ts';
import { refOf } from '../../system/git/refs.ts';
import { openAgents } from '../agents.ts';
import { restoreKeptWork } from '../kept-work.ts';
import type { NextStep } from '../next-step.ts';
import { completeStep } from '../proof/completion.ts';
import { prove } from '../proof/proof.ts';
import { conflictText } from '../proof/scope.ts';
import type { RunContext } from '../run.ts';
import { runStep } from '../step.ts';
import type { Land, RunSetup } from '../step/actions.ts';
import { closeWorker, fastForward, openWorker, resetWorker } from './work-trees.ts';

/** Runs a step in a work tree of its own, and lands it on the phase's branch. */
export async function runStepInWorker(context: RunContext, next: NextStep, setup: RunSetup): Promise<void> {
  const { git, branch } = context;
  const { step } = next;
  const worker = await openWorker(context, step.step);
  const hasMoved = async (): Promise<boolean> =>
    (await worker.git.head()) !== (await git.resolve(refOf(branch)));

  const proveOnTip: Land = async (active, claimed) => {
    const { log } = active;
    let work = claimed;
    if (await hasMoved()) {
      await resetWorker(worker, branch, step.step);
      const conflicts = await restoreKeptWork(worker, step.step);
      if (conflicts.length > 0) return { kind: 'failed', cause: conflictText(conflicts) };
      work = { ...claimed, tree: log.progress.keptTree };
    }
    const result = await prove({ ...active, base: log.progress.base }, work);
    if (result.kind !== 'completed' || (await git.isAncestor(refOf(branch), result.evidence.commit)))
      return result;
    log.record({ type: 'commit-pending', tree: result.evidence.tree });
    log.record({ type: 'note', message: `${branch} got a commit, so the step is verified on top of it.` });
    return proveOnTip(active, claimed);
  };

  const land: Land = (active, claimed) =>
    setup.landing(async () => {
      const result = await proveOnTip(active, claimed);
      if (result.kind !== 'completed') return result;
      await setup.planEdits(async () => {
        await fastForward(context, result.evidence.commit);
        await completeStep(context, result);
      });
      return result;
    });

  try {
    if (await hasMoved()) await resetWorker(worker, branch, step.step);
    // The checkout's index may be ahead of the committed one.
    const index = phaseIndexPath(context.phase);
    await setup.planEdits(() => copyFile(join(git.root, index), join(worker.git.root, index)));
    const agents = await openAgents(worker, [step], setup.options);
    await runStep(context, next, { ...setup, agents }, { place: worker, land });
  } finally {
    await closeWorker(context, worker, step.step);
  }
}
