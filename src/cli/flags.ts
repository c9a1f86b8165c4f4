// The arguments and flags that several commands share.
import { Args, Flags } from '@oclif/core';
import { AGENT_KINDS } from '../config/agent-kinds.ts';
import type { AgentChoice } from '../config/execution-settings.ts';

/** In place of `Args.string`, which fills an argument that was left out from stdin. */
export const textArg = Args.custom({ ignoreStdin: true });

export const onePhase = { phase: textArg({ description: 'A folder under phases/.', required: true }) };
export const onePhaseOrAll = { phase: textArg({ description: 'A folder under phases/. By default, all.' }) };

/** For every command that calls an agent. The first three beat a step's setting and the role's. */
export const agentFlags = {
  agent: Flags.option({ description: 'The agent for this run.', options: AGENT_KINDS })(),
  model: Flags.string({ description: 'The model for this run.', helpValue: '<name>' }),
  effort: Flags.string({ description: 'The reasoning effort for this run.', helpValue: '<level>' }),
  'no-guard': Flags.boolean({ description: 'Run without the guard, for an agent whose hooks do not work.' }),
};

export function agentOptions(flags: AgentChoice & { 'no-guard': boolean }): {
  choice: AgentChoice;
  noGuard: boolean;
} {
  const { agent, model, effort } = flags;
  return { choice: { agent, model, effort }, noGuard: flags['no-guard'] };
}
