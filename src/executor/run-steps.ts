import pLimit from 'p-limit';
import { phaseIndexPath } from '../plan/layout.ts';
import { timestamp } from '../system/clock.ts';
import { mostSevere, type HarnessError, isStepStop } from '../system/errors.ts';
import { failureOf } from '../system/interruption.ts';
import { Baselines } from '../verify/background-baseline.ts';
import type { RunAgents } from './agents.ts';
import { setWorkAside } from './kept-work.ts';
import { isStopped, type NextStep, stepsLeft, stoppedStepError } from './next-step.ts';
import type { ExecuteOptions, PhaseContext, RunContext } from './run.ts';
import { pathsIfParallel, stepsToStart } from './schedule.ts';
import { runStep } from './step.ts';
import type { RunSetup } from './step/actions.ts';
import { Outages } from './step/outages.ts';
import { commitIndexes, mirrorOutcome } from './step/state.ts';
import type { StopCheck } from './stopping/boundary.ts';
import { runStepInWorker } from './workers/worker.ts';

/** Starts each step once it is ready, until none can start. Throws the most severe reason if any step is left. */
export async function runSteps(
  context: RunContext,
  agents: RunAgents,
  options: ExecuteOptions,
  checkStop: StopCheck,
): Promise<void> {
  const { git, phase, journal, config } = context;
  const { verifyOnly, keepGoing = false } = options;
  const workers = await usableWorkers(context, options.workers);
  const failures = new Map<number, HarnessError>();
  const endsRun = ({ kind }: HarnessError): boolean => !keepGoing || !isStepStop(kind);
  const setup: RunSetup = {
    agents,
    options,
    outages: new Outages(config.roles.fallback !== undefined),
    baselines: new Baselines(),
    planEdits: pLimit(1),
    landing: pLimit(1),
    checkStop: (before) => {
      // What stopped one worker, a usage limit or a full disk, would waste the others' calls too.
      const fault = [...failures.values()].find(({ kind }) => kind === 'environment');
      return fault ? Promise.reject(fault) : checkStop(before);
    },
  };
  const readLeft = (): Promise<NextStep[]> => setup.planEdits(() => stepsLeft(git, phase, journal.history));
  const usesWorker = (next: NextStep): boolean => workers > 1 && pathsIfParallel(next) !== undefined;
  const run = async (next: NextStep): Promise<void> => {
    await setup.checkStop('step');
    if (usesWorker(next)) return runStepInWorker(context, next, setup);
    await runStep(context, next, setup).catch(async (error: unknown) => {
      if (!endsRun(failureOf(error))) await setWorkAside(context, next.step.step);
      throw error;
    });
  };

  let left = await readLeft();
  const [first] = left;
  if (!first) return;
  if (verifyOnly) return run(first);
  if (first.isInCheckout && (isStopped(first.step) ? keepGoing : usesWorker(first)))
    await setWorkAside(context, first.step.step);

  const running = new Map<NextStep, Promise<NextStep>>();
  try {
    for (; ; left = await readLeft()) {
      const state = {
        left,
        running: [...running.keys()],
        stopped: new Set(failures.keys()),
        workers,
        keepGoing,
      };
      for (const next of [...failures.values()].some(endsRun) ? [] : stepsToStart(state)) {
        const ended = run(next).catch((error: unknown) => failures.set(next.step.step, failureOf(error)));
        running.set(
          next,
          ended.then(() => next),
        );
      }
      if (running.size === 0) break;
      running.delete(await Promise.race(running.values()));
      if (running.size === 0 && [...failures.values()].some(endsRun)) break;
    }
  } finally {
    await Promise.all(running.values());
    await setup.baselines.stop();
  }

  const earlier = left.filter(({ step }) => isStopped(step) && !failures.has(step.step));
  const stops = earlier.map(({ step }) => stoppedStepError(git, phase, step));
  const all = [...new Set(failures.values()), ...(keepGoing || failures.size === 0 ? stops : [])];
  const worst = keepGoing || failures.size > 0 ? mostSevere(all, ({ kind }) => kind) : all[0];
  if (!worst) return;
  for (const { message } of all.filter((other) => other !== worst && !isStepStop(other.kind)))
    journal.record({ type: 'warning', message });
  if (keepGoing && !all.some(endsRun)) await commitStops(context, left);
  throw worst;
}

/** A worker's work tree gets only what is committed. */
async function usableWorkers({ git, phase, journal }: PhaseContext, workers = 1): Promise<number> {
  if (workers === 1 || (await git.readFile('HEAD', phaseIndexPath(phase)))) return workers;
  journal.record({ type: 'warning', message: 'git ignores the plan, so the steps run one at a time.' });
  return 1;
}

/** Leaves the checkout clean, so that another phase can run in it. */
async function commitStops(context: RunContext, left: readonly NextStep[]): Promise<void> {
  const status = (['error', 'blocked'] as const).find((one) => left.some(({ step }) => step.status === one));
  if (status && context.journal.isWritten) await mirrorOutcome(context, status, timestamp());
  await commitIndexes(context, 'record the stopped steps');
}
