import type { AgentChecks } from '../../agents/agent.ts';
import { inspectAgent } from '../../agents/open-agent.ts';
import { settingsFor } from '../../agents/roles.ts';
import { executionSettings } from '../../config/execution-settings.ts';
import { loadConfig } from '../../config/load.ts';
import { expectedFailure, type Outcome } from '../../system/errors.ts';
import { Git } from '../../system/git/git.ts';
import { throwIfInterrupted } from '../../system/interruption.ts';
import type { ProbeAnswer, Probe, ProbeContext } from './probe.ts';
import { agentProbe, guardProbe, loginProbe, rolesProbe, sandboxProbe } from './probes/agent.ts';
import { configProbe, plansProbe } from './probes/config.ts';
import { gitProbe, identityProbe, nodeProbe, requiresProbe, shellProbe } from './probes/machine.ts';
import { runtimeProbe } from './probes/runtime.ts';
import { sdkProbe, supportProbe } from './probes/sdk.ts';

const PROBES: Record<string, Probe> = {
  node: nodeProbe,
  git: gitProbe,
  identity: identityProbe,
  shell: shellProbe,
  sdk: sdkProbe,
  runtime: runtimeProbe,
  support: supportProbe,
  config: configProbe,
  plans: plansProbe,
  requires: requiresProbe,
  agent: agentProbe,
  login: loginProbe,
  sandbox: sandboxProbe,
  guard: guardProbe,
  roles: rolesProbe,
};

export const PROBE_IDS = Object.keys(PROBES);

export interface ProbeResult extends Omit<ProbeAnswer, 'status'> {
  id: string;
  status: ProbeAnswer['status'] | 'failed';
}

export interface DoctorReport {
  /** `usage` if only files need fixing, `environment` if the machine does. */
  outcome: Outcome;
  probes: ProbeResult[];
}

/** Runs every probe, whatever the ones before it found. None of them calls a model. */
export async function runDoctor(
  folder: string,
  onResult: (result: ProbeResult) => void,
): Promise<DoctorReport> {
  return runProbes(Object.entries(PROBES), await contextAt(folder), onResult);
}

export async function runProbes(
  list: readonly [id: string, probe: Probe][],
  context: ProbeContext,
  onResult: (result: ProbeResult) => void,
): Promise<DoctorReport> {
  const probes: ProbeResult[] = [];
  const faults: Outcome[] = [];
  for (const [id, probe] of list) {
    let result: ProbeResult;
    try {
      result = { id, ...(await probe(context)) };
    } catch (error) {
      throwIfInterrupted();
      const failure = expectedFailure(error);
      if (!failure) throw error;
      const { kind, message, remedy, diagnostics } = failure;
      result = { id, status: 'failed', message, remedy, diagnostics };
      faults.push(kind);
    }
    probes.push(result);
    onResult(result);
  }
  if (faults.length === 0) return { outcome: 'done', probes };
  return { outcome: faults.every((kind) => kind === 'usage') ? 'usage' : 'environment', probes };
}

async function contextAt(folder: string): Promise<ProbeContext> {
  const git = await Git.open(folder).catch(() => undefined);
  const config = git && (await loadConfig(git.root).catch(() => undefined))?.config;
  const settings = config ? settingsFor(config, 'implementer') : executionSettings.agent.parse({});
  let agent: Promise<AgentChecks> | undefined;
  return { folder, git, config, agent: () => (agent ??= inspectAgent(git?.root ?? folder, settings)) };
}
