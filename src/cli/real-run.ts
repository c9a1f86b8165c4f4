import { openPricedAgent } from '../agents/open-agent.ts';
import { loadConfig } from '../config/load.ts';
import { executePhase } from '../executor/execute.ts';
import { executeMany, type ManyOptions } from '../executor/many/execute-many.ts';
import { summarize } from '../executor/many/summary.ts';
import type { RunResult } from '../executor/result.ts';
import { Bounds } from '../executor/stopping/bounds.ts';
import type { Listener } from '../journal/events.ts';
import { asArgument } from '../plan/command-line.ts';
import { phaseNameOf } from '../plan/phase-name.ts';
import { keepReportsCurrent } from '../report/live.ts';
import { stateAfterRun } from '../state/phase-state.ts';
import type { Git } from '../system/git/git.ts';
import { withProgress } from '../views/run/progress.ts';
import { printRunProblems, renderBatchResult, renderRunResult } from '../views/run/result.ts';
import type { Report } from './command.ts';
import type { ExecuteFlags } from './execute-flags.ts';
import { agentOptions } from './flags.ts';
import { Notifier } from './notifier.ts';
import { requireHostLogin, withPullRequests } from './run-pull-requests.ts';

/** One phase gives its own result, wherever it ran. --all, or several phases, gives the result of a batch. */
export async function reportRun(git: Git, phases: readonly string[], flags: ExecuteFlags): Promise<Report> {
  const several = phases.length !== 1;
  const options = optionsOf(phases, flags);
  const execute = async (listener: Listener): Promise<RunResult[]> =>
    several || options.jobs
      ? withNextFromHere(git, options, await executeMany(git, options, listener))
      : [await executePhase(git, phases[0] ?? '', options, listener)];
  if (flags.pr) await requireHostLogin(git);
  const notifier = await openNotifier(git);
  const ended = await withProgress((listener) => withFollowers(git, listener, notifier, execute), {
    namePhases: several,
  });
  const results = flags.pr ? await withPullRequests(git, ended) : ended;
  for (const result of results) printRunProblems(result, { namePhases: several });
  const batch = summarize(results);
  await notifier?.finish(batch);

  const [only] = results;
  if (only && !several)
    return {
      outcome: only.outcome,
      error: only.error,
      json: only,
      text: (colors) => renderRunResult(only, colors),
    };
  const error = results.find(({ outcome }) => outcome === batch.outcome)?.error;
  return { outcome: batch.outcome, error, json: batch, text: (colors) => renderBatchResult(batch, colors) };
}

/** Each phase ended in its own worktree, or before the later ones moved the checkout on. */
async function withNextFromHere(git: Git, options: ManyOptions, results: RunResult[]): Promise<RunResult[]> {
  const seen: RunResult[] = [];
  for (const result of results) {
    const { phase, outcome, error } = result;
    const failure = outcome === 'done' ? undefined : { kind: outcome, diagnostics: error?.diagnostics ?? [] };
    seen.push({ ...result, ...(await stateAfterRun(git, phase, failure, options.resumeCommand)) });
  }
  return seen;
}

/** A config that cannot be read is for the run itself to refuse. */
async function openNotifier(git: Git): Promise<Notifier | undefined> {
  const settings = (await loadConfig(git.root).catch(() => undefined))?.config.notify;
  return settings && new Notifier(git, settings);
}

/** Besides the terminal, the webhook follows the run, and so do the reports that a person has made. */
async function withFollowers<T>(
  git: Git,
  listener: Listener,
  notifier: Notifier | undefined,
  work: (listener: Listener) => Promise<T>,
): Promise<T> {
  const reports = keepReportsCurrent(git);
  try {
    return await work((entry) => {
      listener(entry);
      reports.listener(entry);
      notifier?.follow(entry);
    });
  } finally {
    await reports.close();
  }
}

function optionsOf(phases: readonly string[], flags: ExecuteFlags): ManyOptions {
  return {
    phases: flags.all ? undefined : phases,
    jobs: flags.jobs ?? (flags.worktree ? 1 : undefined),
    resumeCommand: resumeCommand(phases, flags),
    push: flags.push || flags.pr,
    pr: flags.pr,
    wait: flags.wait,
    workers: flags.workers,
    keepGoing: flags['keep-going'],
    includeChanges: flags['include-changes'],
    verifyOnly: flags['verify-only'],
    summary: flags.summary,
    ...agentOptions(flags),
    bounds: new Bounds({
      maxSteps: flags['max-steps'],
      maxMinutes: flags['max-minutes'],
      maxTokens: flags['max-tokens'],
      maxCost: flags['max-cost'],
    }),
    openAgent: flags['max-cost'] === undefined ? undefined : openPricedAgent,
  };
}

/** The same command, less what held for this run alone: the bounds, and the flags that a person must type anew. */
function resumeCommand(phases: readonly string[], flags: ExecuteFlags): string {
  const switches = (['all', 'worktree', 'keep-going', 'wait', 'push', 'pr'] as const)
    .filter((name) => flags[name])
    .map((name) => `--${name}`);
  const values = (['jobs', 'workers', 'agent', 'model', 'effort'] as const).flatMap((name) =>
    flags[name] === undefined ? [] : [`--${name}`, asArgument(String(flags[name]))],
  );
  return [
    'harness execute',
    ...phases.map((typed) => asArgument(phaseNameOf(typed))),
    ...switches,
    ...values,
  ].join(' ');
}
