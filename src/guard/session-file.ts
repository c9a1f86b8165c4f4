import { readFileSync } from 'node:fs';
import type { Shell } from '../system/shell.ts';
import type { Policy } from './policy.ts';

export const SESSION_VARIABLE = 'HARNESS_GUARD_SESSION';
export const SESSION_VERSION = 1;
/** Made beside the session file at an agent's SessionStart event, which proves that it runs the hook. */
export const HOOK_STARTED_FILE = 'hook-started';

export const MESSAGES = ['ask', 'unreadable', 'deny', 'approved', 'reminder'] as const;

/** What an approval is bound to. */
export interface Scope {
  phase?: string;
  step?: number;
  /** Of the step's name, file and permissions. */
  stepHash?: string;
}

/** All that the hook knows. It is written before a call, where the sandbox cannot reach. */
export interface SessionFile {
  version: typeof SESSION_VERSION;
  policy: Policy;
  scope: Scope;
  /** The shell behind the agent's tool named Bash. */
  shell: Shell;
  /** The texts of templates/guard. */
  messages: Record<(typeof MESSAGES)[number], string>;
  /** A self-test records nothing. */
  selfTest?: boolean;
  /** For the reminder. `records` holds the hash of each record when the call began. */
  work?: { git: string; base?: string; records: Record<string, string | null> };
}

export function readSessionFile(path: string | undefined): SessionFile {
  if (!path) throw new Error(`${SESSION_VARIABLE} is not set`);
  const session = JSON.parse(readFileSync(path, 'utf8')) as Partial<SessionFile> | null;
  if (session?.version !== SESSION_VERSION || !session.policy || !session.scope || !session.messages) {
    throw new Error(`${path} is not of version ${SESSION_VERSION}`);
  }
  return session as SessionFile;
}
