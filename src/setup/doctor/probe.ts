import type { AgentChecks } from '../../agents/agent.ts';
import type { Config } from '../../config/schema.ts';
import { findDotnet } from '../../system/dotnet.ts';
import type { Diagnostic } from '../../system/errors.ts';
import type { Git } from '../../system/git/git.ts';
import type { Program } from '../../system/process/programs.ts';

/** One thing that a run needs. It fails by throwing a HarnessError, whose remedy is shown. */
export type Probe = (context: ProbeContext) => Promise<ProbeAnswer>;

export interface ProbeAnswer {
  status: 'ok' | 'warning' | 'skipped';
  message: string;
  remedy?: string;
  diagnostics?: readonly Diagnostic[];
}

/** What is being examined. Whatever is undefined has a probe of its own that says why. */
export interface ProbeContext {
  folder: string;
  git?: Git;
  config?: Config;
  /** Looks for the agent once, however many probes ask. */
  agent(): Promise<AgentChecks>;
}

export const ok = (message: string): ProbeAnswer => ({ status: 'ok', message });
export const warning = (message: string, remedy: string): ProbeAnswer => ({
  status: 'warning',
  message,
  remedy,
});
export const needs = (what: string): ProbeAnswer => ({ status: 'skipped', message: `Needs ${what}.` });

export function usableDotnet(): Program | undefined {
  try {
    return findDotnet();
  } catch {
    return undefined;
  }
}
