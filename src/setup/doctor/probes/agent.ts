import type { AgentChecks, SetupResult } from '../../../agents/agent.ts';
import { inspectAgent } from '../../../agents/open-agent.ts';
import { settingsFor } from '../../../agents/roles.ts';
import { fireHook } from '../../../guard/self-test.ts';
import { needs, ok, type ProbeAnswer, type ProbeContext, usableDotnet, warning } from '../probe.ts';

export async function agentProbe(context: ProbeContext): Promise<ProbeAnswer> {
  return ok((await context.agent()).description);
}

export async function loginProbe(context: ProbeContext): Promise<ProbeAnswer> {
  const agent = await installedAgent(context);
  if (!agent) return needs('the agent');
  return agent.login ? toAnswer(await agent.login()) : skipped('Harness cannot ask this agent.');
}

export async function sandboxProbe(context: ProbeContext): Promise<ProbeAnswer> {
  const agent = await installedAgent(context);
  if (!context.git || !agent) return needs(context.git ? 'the agent' : 'a git repository');
  if (!agent.sandbox) return skipped('This agent has no sandbox.');
  return usableDotnet() ? toAnswer(await agent.sandbox()) : needs('dotnet');
}

export async function guardProbe(context: ProbeContext): Promise<ProbeAnswer> {
  const { git, config } = context;
  if (!git || !config) return needs('a valid config');
  await fireHook(git, config);
  const agent = await installedAgent(context);
  if (!agent) return needs('the agent');
  if (!agent.hooks) {
    const remedy = 'For a guard, choose an agent with hooks under "agent" in .harness/config.json.';
    return warning('This agent has no hooks, so no guard rules on its commands.', remedy);
  }
  await agent.hooks();
  return ok('The hook denies what it must, and the agent runs it');
}

/** A run opens its reviewer and its fallback too, and would stop at one that is missing. */
export async function rolesProbe({ git, config }: ProbeContext): Promise<ProbeAnswer> {
  if (!git || !config) return needs('a valid config');
  const main = settingsFor(config, 'implementer');
  const roles = {
    planner: settingsFor(config, 'planner'),
    reviewer: settingsFor(config, 'reviewer'),
    ...(config.roles.advisor && { advisor: settingsFor(config, 'advisor') }),
    escalation: settingsFor(config, 'implementer', config.roles.escalation),
    fallback: settingsFor(config, 'implementer', config.roles.fallback),
  };
  const found: string[] = [];
  for (const [role, settings] of Object.entries(roles)) {
    if (settings.kind === main.kind && settings.command === main.command) continue;
    // Only the implementer is refused for a network that it cannot be kept off.
    const agent = await inspectAgent(git.root, { ...settings, network: true });
    await agent.hooks?.();
    found.push(`${role}: ${agent.description}`);
  }
  return ok(found.join('; ') || 'Every role uses that agent');
}

const installedAgent = (context: ProbeContext): Promise<AgentChecks | undefined> =>
  context.agent().catch(() => undefined);
const skipped = (message: string): ProbeAnswer => ({ status: 'skipped', message });
const toAnswer = ({ message, remedy }: SetupResult): ProbeAnswer =>
  remedy ? warning(message, remedy) : ok(message);
