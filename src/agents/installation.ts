import { resolve } from 'node:path';
import { AGENT_KINDS } from '../config/agent-kinds.ts';
import type { AgentSettings } from '../config/execution-settings.ts';
import { HarnessError } from '../system/errors.ts';
import { findProgram, type Program } from '../system/process/programs.ts';
import { type ProcessResult, runProcess, succeeded } from '../system/process/run.ts';
import { oneLine } from '../system/text.ts';

export interface Installation {
  program: Program;
  version: string;
}

export const QUESTION_TIMEOUT_MS = 120_000;

/** A name is looked up on PATH alone; a path is relative to the repository. */
export function findAgentProgram(root: string, command: string, remedy: string): Program {
  const isPath = /[\\/]/.test(command);
  const program = findProgram(isPath ? resolve(root, command.replaceAll('\\', '/')) : command);
  if (program) return program;
  const problem = isPath ? 'is not a program that can be started' : 'was not found on PATH';
  throw new HarnessError('environment', `The agent "${command}" ${problem}.`, remedy);
}

/** `install` starts the remedy: how to get the agent and log in. */
export async function findInstallation(
  root: string,
  settings: AgentSettings,
  install: string,
): Promise<Installation> {
  const command = settings.command ?? settings.kind;
  const remedy = `${install}. Or, under "agent" in .harness/config.json, set "command" to its path, or "kind" to another agent (${AGENT_KINDS.join(', ')}).`;
  const program = findAgentProgram(root, command, remedy);
  const result = await askAgent(program, root, ['--version']);
  const version = /\d+\.\d+\.\d+(\S*\w)?/.exec(result.stdout)?.[0];
  if (succeeded(result) && version) return { program, version };
  const output = oneLine(result.stderr || result.stdout) || 'it printed nothing';
  throw new HarnessError('environment', `\`${command} --version\` gave no version: ${output}`, remedy);
}

/** Runs a command of an agent that makes no model call. */
export function askAgent(program: Program, root: string, args: readonly string[]): Promise<ProcessResult> {
  return runProcess({ program, args, cwd: root, timeoutMs: QUESTION_TIMEOUT_MS });
}
