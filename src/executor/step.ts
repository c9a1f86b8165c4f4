import { readStepFile } from '../plan/step-file.ts';
import { unlessUnreadable } from '../plan/text-file.ts';
import { runAttempts } from './attempts.ts';
import { currentConfig } from './call/config-edits.ts';
import type { ProofResult } from './decision.ts';
import { requireGrants, ruleOnAcceptance } from './guarding.ts';
import { restoreKeptWork } from './kept-work.ts';
import type { NextStep } from './next-step.ts';
import { retireStaleHandoff, summarizeByHand } from './proof/by-hand.ts';
import { completeStep } from './proof/completion.ts';
import { prove } from './proof/proof.ts';
import type { RunContext } from './run.ts';
import { attemptActions, type Land, type RunSetup } from './step/actions.ts';
import type { ActiveStep } from './step/active-step.ts';
import { StepLog } from './step/log.ts';
import { decideStart, readStartFacts } from './step/start.ts';
import { noteIncludedChanges, markStarted, stopStep } from './step/state.ts';

/** The work tree that a step is given, and the way from there to the phase's branch. */
export interface Workplace {
  place: RunContext;
  land: Land;
}

/** Returns when the step is completed, and throws with the reason when it is not. `context` holds the plan. */
export async function runStep(
  context: RunContext,
  { step, position, total, isClaim }: NextStep,
  setup: RunSetup,
  { place, land }: Workplace = inCheckout(context),
): Promise<void> {
  const { verifyOnly = false, summary, includeChanges } = setup.options;
  const { git, phase, branch, journal, config, isWorker } = place;
  const log = new StepLog(journal, step.step);
  if (step.started_at ?? journal.history.unfinished.has(step.step)) await restoreKeptWork(place, step.step);
  const start = decideStart(await readStartFacts(place, step, isClaim || verifyOnly));
  const { how, base, correction } = start;
  if (correction) log.record(correction);
  log.record({ type: 'step-started', name: step.name, position, total, base, how, worker: isWorker });
  if (log.progress.committed) return completeStep(context, log.progress.committed);

  // Work that a person did by hand may have no step file.
  const file = await readStepFile(git.root, phase, step.step).catch(
    how === 'claim' ? unlessUnreadable : undefined,
  );
  const active = { git, phase, branch, step, base, file, log, config: await currentConfig(git.root, config) };
  if (how !== 'claim') await requireGrants(context, step);
  await ruleOnAcceptance(active);
  await setup.planEdits(() => markStarted(context, step));
  if (how !== 'fresh' || includeChanges) await noteIncludedChanges(active);
  const ending = await (how === 'claim'
    ? landByHand(active, summary ?? start.summary, land)
    : runAttempts(attemptActions(active, setup, land), log.progress));
  if (ending.kind !== 'completed') throw await setup.planEdits(() => stopStep(context, step, ending));
}

function inCheckout(context: RunContext): Workplace {
  const land: Land = async (active, claimed) => {
    const result = await prove(active, claimed);
    if (result.kind === 'completed') await completeStep(context, result);
    return result;
  };
  return { place: context, land };
}

async function landByHand(active: ActiveStep, summary: string | undefined, land: Land): Promise<ProofResult> {
  await retireStaleHandoff(active);
  const result = await land(active, { summary: summary ?? (await summarizeByHand(active)) });
  if (result.kind === 'failed') active.log.record({ type: 'attempt-failed', cause: result.cause });
  return result;
}
