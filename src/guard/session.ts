import { join } from 'node:path';
import type { Config } from '../config/schema.ts';
import { handoffPath, stepRecordPath } from '../plan/layout.ts';
import type { Step } from '../plan/phase-index.ts';
import { writeAtomically } from '../system/files.ts';
import type { Git } from '../system/git/git.ts';
import { hashOfFile } from '../system/hash.ts';
import { readTemplate } from '../system/package-files.ts';
import { findProgram } from '../system/process/programs.ts';
import type { Shell } from '../system/shell.ts';
import { scopeOf } from './approvals/permissions.ts';
import { buildPolicy, findPlaces } from './build-policy.ts';
import { openDisk } from './disk.ts';
import { type EnforcedRuling, enforce } from './enforce.ts';
import type { Call, AgentRole } from './policy.ts';
import { classify } from './rules/classify.ts';
import { MESSAGES, SESSION_VARIABLE, SESSION_VERSION, type SessionFile } from './session-file.ts';

export interface GuardRequest {
  git: Git;
  /** As it was before the step. */
  config: Config;
  /** A folder for this call, in the state folder. */
  folder: string;
  /** All but the implementer are read-only. */
  role: AgentRole;
  phase?: string;
  step?: Step;
  base?: string;
  /** From the agent's capabilities. */
  shell?: Shell;
}

/** One call's fixed view of the rules. Each ruling counts approvals, and is queued and audited as the hook's are. */
export interface GuardSession {
  /** To add to the agent's environment. It names the session, so that the hook's command never changes. */
  env: Record<string, string>;
  ruleOnCommand(command: string, shell: Shell): Promise<EnforcedRuling>;
  ruleOnFile(access: 'read' | 'write', path: string): Promise<EnforcedRuling>;
}

export async function openGuardSession(request: GuardRequest): Promise<GuardSession> {
  const session = await describeSession(request);
  const cwd = session.policy.places.root;
  const ruleOn = async (call: Call): Promise<EnforcedRuling> =>
    enforce({ call, matches: classify(call, session.policy, openDisk()), session });
  return {
    env: {
      ...(await writeSession(request.folder, session)),
      HARNESS_GUARD_CACHE: join(request.git.stateDir, 'hook.cache'),
    },
    ruleOnCommand: (command, shell) => ruleOn({ tool: 'harness', cwd, command, shell }),
    ruleOnFile: (access, path) => ruleOn({ tool: access, cwd, files: [{ access, path }] }),
  };
}

export async function describeSession(request: Omit<GuardRequest, 'folder'>): Promise<SessionFile> {
  const { git, config, role, phase, step } = request;
  const policy = buildPolicy({ places: findPlaces(git), config, role, phase, branch: await git.branch() });
  const messages = MESSAGES.map((name) => [name, readTemplate(`guard/${name}.md`).trim()]);
  return {
    version: SESSION_VERSION,
    policy: { ...policy, startedAt: Date.now() },
    scope: await scopeOf(git.root, phase, step),
    shell: request.shell ?? 'bash',
    messages: Object.fromEntries(messages) as SessionFile['messages'],
    work: workAtStart(request),
  };
}

/** Returns the variable that names the file. */
export async function writeSession(folder: string, session: SessionFile): Promise<Record<string, string>> {
  const file = join(folder, 'guard-session.json');
  await writeAtomically(file, JSON.stringify(session));
  return { [SESSION_VARIABLE]: file };
}

function workAtStart({ git, role, phase, step, base }: Omit<GuardRequest, 'folder'>): SessionFile['work'] {
  const program = findProgram('git');
  if (role !== 'implementer' || phase === undefined || !step || !program) return undefined;
  const records = [handoffPath(phase), stepRecordPath(phase, step.step)];
  return {
    git: program.file,
    base,
    records: Object.fromEntries(records.map((path) => [path, hashOfFile(join(git.root, path))])),
  };
}
