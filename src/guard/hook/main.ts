import { readFileSync, writeFileSync, writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorMessage } from '../../system/errors.ts';
import { openDisk } from '../disk.ts';
import { classify } from '../rules/classify.ts';
import { HOOK_STARTED_FILE, readSessionFile, SESSION_VARIABLE } from '../session-file.ts';
import { type HookInput, toCall } from './tool-calls.ts';

// This runs before every tool call, so what only a match needs is loaded on demand.

/** Reads one hook event on stdin, and prints the answer. Silence lets the call through. */
export async function main(): Promise<void> {
  const answer = await answerTo(() => readFileSync(0, 'utf8'), process.env[SESSION_VARIABLE]);
  if (answer) writeSync(1, JSON.stringify(answer));
}

export async function answerTo(
  readInput: () => string,
  sessionPath: string | undefined,
): Promise<object | undefined> {
  try {
    const input = JSON.parse(readInput().replace(/^\uFEFF/, '')) as HookInput;
    if (input.hook_event_name === 'SessionStart') {
      if (sessionPath) writeFileSync(join(dirname(sessionPath), HOOK_STARTED_FILE), '');
      return undefined;
    }
    return await (input.hook_event_name === 'Stop'
      ? onStop(input, sessionPath)
      : onToolCall(input, sessionPath));
  } catch (error) {
    return denial(`Harness's guard could not rule on this call, so it is denied: ${errorMessage(error)}`);
  }
}

async function onToolCall(input: HookInput, sessionPath: string | undefined): Promise<object | undefined> {
  const session = readSessionFile(sessionPath);
  const disk = openDisk();
  const given = toCall(input, session.shell);
  const call = { ...given, cwd: disk.realPath(given.cwd) };
  const matches = classify(call, session.policy, disk);
  if (matches.length === 0) return undefined;
  const { enforceWaiting } = await import('../enforce.ts');
  const callFolder = dirname(sessionPath ?? '');
  const { decision, rule, reason, message } = await enforceWaiting({ call, matches, session }, callFolder);
  if (decision === 'allow') return undefined;
  if (decision !== 'warn') return denial(message ?? reason);
  return {
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      additionalContext: `Harness's guard warns (${rule}): ${reason}`,
    },
  };
}

/** A reminder that fails is left out. Agents would repeat it without end, so only the first stop gets one. */
async function onStop(input: HookInput, sessionPath: string | undefined): Promise<object | undefined> {
  if (input.stop_hook_active !== false) return undefined;
  try {
    const { reminderFor } = await import('./reminder.ts');
    const reason = reminderFor(readSessionFile(sessionPath));
    return reason === undefined ? undefined : { decision: 'block', reason };
  } catch {
    return undefined;
  }
}

/** Codex takes any other shape, and the decision `ask`, for a failed hook. */
function denial(permissionDecisionReason: string): object {
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason },
  };
}
