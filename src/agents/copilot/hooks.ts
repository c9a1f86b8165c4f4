import { join } from 'node:path';
import { HOOK_TIMEOUT_SECONDS, hookCommandLine } from '../../guard/hook/command-line.ts';
import { HarnessError } from '../../system/errors.ts';
import { writeAtomically } from '../../system/files.ts';
import { oneLine } from '../../system/text.ts';
import { isAtLeast } from '../../system/versions.ts';
import { startWithoutModel } from '../hook-check.ts';
import type { Installation } from '../installation.ts';

// The oldest that was seen to block a call whose hook crashes.
const BLOCKS_ON_FAILURE = '1.0.102';

export const HOOKS_OFF = "Copilot does not run the guard's hook.";
export const HOOKS_REMEDY =
  'Update Copilot with `copilot update`, and check that no policy or extra argument forbids plugins or hooks. To run once with neither the guard nor a sandbox, add --no-guard.';

/** Writes a plugin that holds the guard for one call, with the user's settings untouched. */
export async function guardArgs(callFolder: string): Promise<string[]> {
  const folder = join(callFolder, 'copilot-plugin');
  const line = hookCommandLine();
  // Copilot runs the tool when a hook times out, so the hook's limit lies beyond the call's.
  const hook = [{ type: 'command', bash: line, powershell: line, timeoutSec: HOOK_TIMEOUT_SECONDS }];
  const files = {
    'plugin.json': { name: 'harness-guard', version: '1.0.0', hooks: 'hooks.json' },
    'hooks.json': { version: 1, hooks: { SessionStart: hook, PreToolUse: hook, Stop: hook } },
  };
  for (const [name, content] of Object.entries(files))
    await writeAtomically(join(folder, name), JSON.stringify(content));
  return ['--plugin-dir', folder];
}

export async function requireWorkingHooks(
  { program, version }: Installation,
  root: string,
  args: readonly string[],
): Promise<void> {
  if (!isAtLeast(version, BLOCKS_ON_FAILURE)) {
    const message = `Copilot ${version} may run a command even when the guard's hook fails.`;
    throw new HarnessError('environment', message, HOOKS_REMEDY);
  }
  // The user's own provider is neither asked nor named.
  const ownProvider = Object.keys(process.env).filter((name) => name.startsWith('COPILOT_PROVIDER_'));
  const { ranHook, stdout, stderr } = await startWithoutModel(program, root, async (url, folder) => ({
    args: [...args, ...(await guardArgs(folder))],
    env: {
      ...Object.fromEntries(ownProvider.map((name) => [name, undefined])),
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_MODEL: 'none',
    },
  }));
  if (ranHook) return;
  if (stdout.includes('"assistant.turn_start"'))
    throw new HarnessError('environment', HOOKS_OFF, HOOKS_REMEDY);
  const message = `Copilot did not start: ${oneLine(stderr, 400)}`;
  throw new HarnessError('environment', message, 'Check "agent" in .harness/config.json.');
}
