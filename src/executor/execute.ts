import { setFlagsFromString } from 'node:v8';
import type { Config } from '../config/schema.ts';
import type { Listener } from '../journal/events.ts';
import { Journal } from '../journal/journal.ts';
import { asArgument } from '../plan/command-line.ts';
import { locatePhase } from '../state/locate-phase.ts';
import { withWorkTreeLock } from '../state/work-tree-lock.ts';
import { usePrivateCompilerServer } from '../system/dotnet.ts';
import { expectedFailure, type HarnessError } from '../system/errors.ts';
import type { Git } from '../system/git/git.ts';
import { failureOf, interruption } from '../system/interruption.ts';
import type { Lock } from '../system/lock.ts';
import { chooseBranch } from './git/choose-branch.ts';
import { notify } from './on-finish.ts';
import { runPhase } from './phase.ts';
import { pruneRuns } from './prune.ts';
import { runError, type RunResult, RunTally } from './result.ts';
import type { ExecuteOptions, PhaseContext } from './run.ts';
import { prepareRun } from './start/prepare.ts';
import { tidyAfterCrash } from './start/recovery.ts';
import { stopCheck } from './stopping/boundary.ts';
import { Bounds } from './stopping/bounds.ts';
import { stopRequest } from './stopping/stop-request.ts';

// V8 lets garbage pile up to several times the live heap, and each of a step's many forks copies the page tables.
const SMALL_HEAP = ['--semi-space-growth-factor=1', '--heap-growing-percent=30'];

interface RunEnding {
  /** Absent if the run was refused before it had settings. */
  config?: Config;
  failure?: HarnessError;
}

/** `harness execute`. It prints nothing: the listener gets every event, and the result says how it ended. */
export async function executePhase(
  git: Git,
  typed: string,
  options: ExecuteOptions,
  listener: Listener,
): Promise<RunResult> {
  usePrivateCompilerServer();
  for (const flag of SMALL_HEAP) setFlagsFromString(flag);
  const phase = await locatePhase(git, typed);
  const branch = await chooseBranch(git, phase);
  const { bounds = new Bounds() } = options;
  const tally = new RunTally();
  const { config, failure } = await withWorkTreeLock(
    git,
    { command: `harness execute ${phase}`, phase },
    async (lock) => {
      const journal = await Journal.begin(git.stateDir, phase, (entry) => {
        tally.add(entry);
        bounds.count(entry);
        listener(entry);
      });
      return runToEnd({ git, phase, branch, journal }, options, lock, bounds);
    },
  );
  // After the lock is gone, so that the command may start the next run.
  return notify(git.root, config, await tally.result(git, phase, options, failure));
}

async function runToEnd(
  context: PhaseContext,
  options: ExecuteOptions,
  lock: Lock,
  bounds: Bounds,
): Promise<RunEnding> {
  const { phase, branch, journal } = context;
  const ending: RunEnding = {};
  try {
    journal.record({ type: 'run-started', branch, resume: options.resumeCommand });
    await tidyAfterCrash(context, lock);
    const { config, agents } = await prepareRun(context, options);
    ending.config = config;
    const resume = options.resumeCommand ?? `harness execute ${asArgument(phase)}`;
    await runPhase({ ...context, config }, agents, options, stopCheck(bounds, lock, resume));
  } catch (error) {
    ending.failure = failureOf(error);
  }
  if ((await stopRequest(lock)) === 'all') bounds.stopAll();
  await closeJournal(context, ending.failure);
  return ending;
}

async function closeJournal(
  { git, journal }: PhaseContext,
  failure: HarnessError | undefined,
): Promise<void> {
  try {
    journal.record({
      type: 'run-ended',
      outcome: failure?.kind ?? 'done',
      error: failure && runError(failure),
    });
    if (journal.isWritten && !interruption.aborted) await pruneRuns(git);
  } catch (error) {
    // On a full disk the first failure is the one to report. The next run treats this one as a crash.
    if (!expectedFailure(error)) throw error;
  } finally {
    journal.close();
  }
}
