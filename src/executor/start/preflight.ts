import type { Config } from '../../config/schema.ts';
import { readPhaseIndex, type Step } from '../../plan/phase-index.ts';
import { requireApprovedPlan } from '../../state/approval.ts';
import { requireGitVersion } from '../../system/git/version.ts';
import { checkEnvironment } from '../../verify/preflight.ts';
import { NO_AGENTS, openAgents, type RunAgents } from '../agents.ts';
import { requireUsableBranch } from '../git/choose-branch.ts';
import { checkRemoteBranch, requireRemote } from '../git/push.ts';
import { checkGuard, warnOfMissingGrants } from '../guarding.ts';
import { isStopped, stepsLeft, stoppedStepError } from '../next-step.ts';
import type { ExecuteOptions, PhaseContext, RunContext } from '../run.ts';
import { NO_AGENTS_FILE, stepPrompt, withExistingContext } from '../step/prompt.ts';
import { readCheckedPlan } from './checked-plan.ts';
import { requireDependencies } from './dependencies.ts';
import { sortUncommitted } from './plan-commit.ts';

export interface CheckedRun {
  config: Config;
  agents: RunAgents;
  /** What belongs in the plan commit. Absent when no step is left. */
  planFiles?: string[];
}

// Work that was set aside comes back through `git merge-tree --write-tree`.
const GIT_WITH_MERGE_TREE = '2.38';

/** Everything that can be checked beforehand, the cheapest first. It changes nothing. */
export async function checkRun(unchecked: PhaseContext, options: ExecuteOptions): Promise<CheckedRun> {
  const { git, phase, journal } = unchecked;
  const { config, warnings } = await readCheckedPlan(git.root, phase);
  const context = { ...unchecked, config };
  for (const diagnostic of warnings) journal.record({ type: 'diagnostic', diagnostic });
  const left = await stepsLeft(git, phase, journal.history);
  const [next] = left;
  if (next && isStopped(next.step) && !options.verifyOnly && !options.keepGoing)
    throw stoppedStepError(git, phase, next.step);
  if (next || options.push || config.review === 'phase') await requireUsableBranch(context);
  if (options.push) await requireRemote(git);
  if (!next) return { config, agents: NO_AGENTS };

  if (options.keepGoing || (options.workers ?? 1) > 1)
    await requireGitVersion(git, GIT_WITH_MERGE_TREE, options.keepGoing ? '--keep-going' : '--workers');
  await requireDependencies(context);
  await checkRemoteBranch(context, options.push === true);
  await requireApprovedPlan(git.root, phase);
  const planFiles = await sortUncommitted(context, options, next);
  const due = (options.verifyOnly ? [next] : left).map(({ step }) => step);
  const called = options.verifyOnly ? [] : due.filter((step) => step.status === 'pending');
  await checkPrompts(context, called);
  await git.run(['var', 'GIT_COMMITTER_IDENT']);
  await checkEnvironment(git, config, { needsDotnet: due.some((step) => step.validation === 'full') });
  const agents = await openAgents(context, called, options);
  for (const { identity } of agents.all) journal.record({ type: 'agent-ready', agent: identity });
  await checkGuard(context, agents.all);
  await warnOfMissingGrants(context, called);
  return { config, agents, planFiles };
}

async function checkPrompts(context: RunContext, called: readonly Step[]): Promise<void> {
  const { git, phase, journal } = context;
  const { steps } = await readPhaseIndex(git.root, phase);
  for (const step of called) {
    const failure = journal.history.unfinished.get(step.step)?.failure;
    const known = step === called[0] ? step : withExistingContext(git.root, step);
    const { parts } = await stepPrompt(context, known, { failure, steps });
    if (step === called[0] && parts[0]?.kind !== 'agents')
      journal.record({ type: 'warning', message: NO_AGENTS_FILE });
  }
}
