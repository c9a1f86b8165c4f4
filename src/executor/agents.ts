import type { Agent } from '../agents/agent.ts';
import { openAgent } from '../agents/open-agent.ts';
import { settingsFor } from '../agents/roles.ts';
import { AGENT_KINDS } from '../config/agent-kinds.ts';
import type { AgentChoice } from '../config/execution-settings.ts';
import { type Consultant, openConsultant } from '../delivery/consult.ts';
import type { Step } from '../plan/phase-index.ts';
import { HarnessError } from '../system/errors.ts';
import type { ExecuteOptions, RunContext } from './run.ts';
import type { AgentSlot } from './step/outages.ts';

/** Every agent that a run may call in one work tree, each found and checked before the first call. */
export interface RunAgents {
  /** By step number. Only steps that need a call have them. */
  implementers: ReadonlyMap<number, Implementers>;
  /** Each implementer once. */
  all: readonly Agent[];
  /** With `"review": "step"`. */
  reviewer?: Consultant;
  advisor?: Consultant;
}

interface Implementers {
  main: Agent;
  escalation?: { agent: Agent; afterFailures: number };
  fallback?: Agent;
}

export const NO_AGENTS: RunAgents = { implementers: new Map(), all: [] };

export async function openAgents(
  { git, phase, config }: RunContext,
  steps: readonly Step[],
  { choice, noGuard, openAgent: openOne = openAgent }: ExecuteOptions,
): Promise<RunAgents> {
  if (steps.length === 0) return NO_AGENTS;
  const { escalation, fallback, advisor } = config.roles;
  const usesDotnet = steps.some((step) => step.validation === 'full');
  const bySettings = new Map<string, Agent>();
  const open = async (...choices: (AgentChoice | undefined)[]): Promise<Agent> => {
    const settings = settingsFor(config, 'implementer', ...choices);
    const key = JSON.stringify(settings);
    const agent =
      bySettings.get(key) ?? (await openOne({ root: git.root, settings, usesDotnet, guard: !noGuard }));
    bySettings.set(key, agent);
    return agent;
  };
  const implementers = new Map<number, Implementers>();
  for (const { step, agent, model, effort } of steps) {
    // Plans from other tools use "agent" for other things, such as a persona.
    const own = { agent: AGENT_KINDS.find((known) => known === agent), model, effort };
    implementers.set(step, {
      main: await open(own, choice),
      escalation: escalation && {
        agent: await open(own, choice, escalation),
        afterFailures: escalation.afterFailures,
      },
      fallback: fallback && (await open(fallback)),
    });
  }
  const consult = (role: 'reviewer' | 'advisor'): Promise<Consultant> =>
    openConsultant({ git, config, role, phase, noGuard });
  // A reviewer that cannot start should be found now, also if it is only needed at the end.
  const reviewer = config.review === 'off' ? undefined : await consult('reviewer');
  return {
    implementers,
    all: [...bySettings.values()],
    reviewer: config.review === 'step' ? reviewer : undefined,
    advisor: advisor && (await consult('advisor')),
  };
}

/** `failures` counts the step's failed attempts so far. */
export function chooseImplementer(
  { implementers }: RunAgents,
  step: number,
  slot: AgentSlot,
  failures: number,
): Agent {
  const { main, escalation, fallback } = implementers.get(step) ?? {};
  if (!main)
    throw new HarnessError('usage', `Step ${step} became pending during the run.`, 'Run the command again.');
  if (slot === 'fallback' && fallback) return fallback;
  return escalation && failures >= escalation.afterFailures ? escalation.agent : main;
}
