import type { Config } from '../config/schema.ts';
import { HarnessError } from '../system/errors.ts';
import { withScratchFolder } from '../system/files.ts';
import type { Git } from '../system/git/git.ts';
import { runProcess, succeeded } from '../system/process/run.ts';
import { commandShell } from '../system/shell.ts';
import { oneLine } from '../system/text.ts';
import { hookCommandLine } from './hook/command-line.ts';
import { describeSession, writeSession } from './session.ts';

export const WITHOUT_GUARD = 'To run once without the guard, and with only the sandbox, add --no-guard.';

const TIMEOUT_MS = 60_000;

/** Proves that the real hook starts, reads a session and denies by its rules. It records nothing. */
export async function fireHook(git: Git, config: Config): Promise<void> {
  const session = await describeSession({ git, config, role: 'implementer' });
  await withScratchFolder(async (folder) => {
    const env = await writeSession(folder, { ...session, selfTest: true });
    await expectDenial(git.root, env, 'locked/self-approval');
  });
}

/** Starts the hook through a shell, as an agent would, and throws unless it denies a call for `expected`. */
export async function expectDenial(cwd: string, env: NodeJS.ProcessEnv, expected: string): Promise<void> {
  const program = commandShell(env);
  if (!program) throw hookFailure('no shell was found to start it');
  // The command is only ruled on, and never run.
  const tool_input = { command: 'harness approve self-test' };
  const result = await runProcess({
    program: { ...program, env },
    args: [hookCommandLine()],
    cwd,
    input: JSON.stringify({ hook_event_name: 'PreToolUse', cwd, tool_name: 'Bash', tool_input }),
    timeoutMs: TIMEOUT_MS,
  });
  const denied = result.stdout.includes('"permissionDecision":"deny"') && result.stdout.includes(expected);
  if (succeeded(result) && denied) return;
  const crash = /^\w*Error\b.*/m.exec(result.stderr)?.[0];
  throw hookFailure(oneLine(crash ?? (result.stderr || result.stdout), 400) || 'it let the call through');
}

function hookFailure(cause: string): HarnessError {
  return new HarnessError(
    'environment',
    `The guard's hook did not deny a call that it must deny: ${cause}`,
    `Check that \`node\` is on PATH, and install Harness again. ${WITHOUT_GUARD}`,
  );
}
