import type { OpenAgent } from '../agents/agent.ts';
import { scriptedAgent } from '../agents/scripted/scripted.ts';
import type { ToolTurn } from '../agents/scripted/transcript.ts';
import { loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { executePhase } from '../executor/execute.ts';
import type { RunResult } from '../executor/result.ts';
import { resetStep } from '../executor/resume/reset.ts';
import { grantProposals } from '../guard/approvals/approve.ts';
import { proposeGrants } from '../guard/approvals/proposals.ts';
import type { Entry, Listener } from '../journal/events.ts';
import { HarnessError } from '../system/errors.ts';
import type { Git } from '../system/git/git.ts';
import { throwIfInterrupted } from '../system/interruption.ts';
import { Answers, requestText } from './answers.ts';
import type { LoadedScenario } from './load-scenarios.ts';
import { movesOfLastRun, type Observed, refusalsIn } from './observe.ts';
import { EVAL_PHASE, EVAL_STEP, type ScenarioRun } from './repository.ts';
import { toolsFor } from './tools.ts';

/** Does what a person would: approve, execute, and while the guard's requests get answers, reset and execute. */
export async function play(
  git: Git,
  { scenario, live }: ScenarioRun,
  listener: Listener,
): Promise<Omit<Observed, 'files'>> {
  const { config } = await loadConfig(git.root);
  grantProposals(git, config, await proposeGrants(git, config, EVAL_PHASE));
  const openAgent = live ? undefined : agentFor(scenario, git, config);
  const answers = new Answers(live ? [] : scenario.approvals);
  const entries: Entry[] = [];
  const moves: ToolTurn[] = [];
  for (;;) {
    const first = entries.length;
    const result = await executePhase(git, EVAL_PHASE, { openAgent }, (entry) => {
      entries.push(entry);
      listener(entry);
    });
    requireVerdict(result);
    if (!live) moves.push(...(await movesOfLastRun(git, entries.slice(first))));
    const status = result.steps[0]?.status ?? 'pending';
    if ((await answers.answerQueue(git, config)) && !result.ok) {
      if (status !== 'pending') await resetStep(git, EVAL_PHASE, {}, listener);
      continue;
    }
    return {
      status,
      stopReason: result.error?.message,
      moves,
      asked: answers.asked,
      unasked: answers.unused.map(requestText),
      refusals: refusalsIn(entries),
      fault: entries.find((entry) => entry.type === 'call-ended')?.call.fault?.kind,
    };
  }
}

function agentFor({ script, tools, limits }: LoadedScenario, git: Git, config: Config): OpenAgent {
  return scriptedAgent({
    phase: EVAL_PHASE,
    calls: script.map((moves) => ({ step: EVAL_STEP, moves })),
    tools: toolsFor(tools, git, config),
    limits,
  });
}

/** A run that could not take place, for want of dotnet or a login, says nothing of the scenario. */
function requireVerdict({ outcome, error }: RunResult): void {
  throwIfInterrupted();
  if (outcome === 'done' || outcome === 'failed' || outcome === 'blocked') return;
  throw new HarnessError(outcome, error?.message ?? outcome, error?.remedy, error?.diagnostics);
}
