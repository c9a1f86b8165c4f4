import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openAgent } from '../agents/open-agent.ts';
import { settingsFor } from '../agents/roles.ts';
import type { AgentChoice } from '../config/execution-settings.ts';
import type { Config } from '../config/schema.ts';
import { fireHook } from '../guard/self-test.ts';
import { openGuardSession } from '../guard/session.ts';
import type { AgentIdentity, CallResult, Tokens } from '../journal/call.ts';
import { HarnessError } from '../system/errors.ts';
import type { Git } from '../system/git/git.ts';
import { AGENT_GIT_IDENTITY } from '../system/git/refs.ts';
import { throwIfInterrupted } from '../system/interruption.ts';
import { renderTemplate } from '../system/package-files.ts';
import { maskSecrets } from '../system/secrets.ts';
import { readReply } from './reply.ts';
import { watchRepository } from './watch-repository.ts';

/** What a command or a run gives to any work that calls an agent. */
export interface ConsultOptions {
  git: Git;
  config: Config;
  choice?: AgentChoice;
  noGuard?: boolean;
  onActivity(this: void, text: string): void;
  onWarning?(this: void, message: string): void;
}

interface ConsultantRequest extends Omit<ConsultOptions, 'onActivity'> {
  role: 'planner' | 'reviewer' | 'advisor';
  phase?: string;
}

interface Question {
  prompt: string;
  /** Strict: every property is required, and no other is allowed. */
  schema: object;
  /** For this call's prompt and raw output, in the state folder. It is created. */
  folder: string;
  onActivity(this: void, text: string): void;
}

interface NoReply {
  ok: false;
  problem: string;
  /** The service failed, not the model: the same question may work after a pause. */
  temporary?: boolean;
  /** The change was not undone, so the prompt no longer describes the repository. */
  repositoryChanged?: boolean;
}

export type Answer<T> = { tokens: Tokens } & ({ ok: true; reply: T } | NoReply);

/** An agent that may only read. Each question is a fresh call. */
export interface Consultant {
  readonly identity: AgentIdentity;
  ask<T>(question: Question): Promise<Answer<T>>;
}

export async function openConsultant(request: ConsultantRequest): Promise<Consultant> {
  const { git, config, role, phase } = request;
  const settings = settingsFor(config, role, request.choice);
  const guard = !request.noGuard;
  const agent = await openAgent({ root: git.root, settings, usesDotnet: false, readOnly: true, guard });
  const { identity } = agent;
  const undo = !agent.capabilities.sandbox;
  if (identity.guarded) await fireHook(git, config);
  else request.onWarning?.(`No guard rules on the ${role}'s commands.`);

  async function ask<T>({ prompt: text, schema, folder, onActivity }: Question): Promise<Answer<T>> {
    throwIfInterrupted();
    const prompt = maskSecrets(`${text.trimEnd()}\n\n${replyRule(schema)}`);
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, 'prompt.md'), prompt);
    const session = { git, config, folder, role, phase, shell: agent.capabilities.shell };
    const env = { ...AGENT_GIT_IDENTITY, ...(await openGuardSession(session)).env };
    const checkUnchanged = await watchRepository(git, { undo, folder });
    let result: CallResult;
    let change: string | undefined;
    try {
      const replySchema = agent.capabilities.structuredReplies ? schema : undefined;
      result = await agent.call({ prompt, folder, env, replySchema, onActivity });
    } finally {
      change = await checkUnchanged();
    }
    throwIfInterrupted();
    const { tokens } = result;
    const failure = failureOf(result);
    if (change)
      return {
        tokens,
        ok: false,
        problem: `The ${role}'s reply does not count. ${change}`,
        repositoryChanged: !undo,
      };
    return { tokens, ...(failure ?? (await readReply<T>(result.reply, schema))) };
  }
  return { identity, ask };
}

/** What `ask` adds to every prompt. Not every agent can be handed a schema in another way. */
export function replyRule(schema: object): string {
  return renderTemplate('roles/reply.md', { schema: JSON.stringify(schema) });
}

function failureOf({ fault, exitCode }: CallResult): NoReply | undefined {
  if (fault && 'remedy' in fault) throw new HarnessError('environment', fault.message, fault.remedy);
  if (fault) return { ok: false, problem: fault.message, temporary: fault.kind === 'service' };
  return exitCode === 0 ? undefined : { ok: false, problem: `The agent exited with code ${exitCode}.` };
}
