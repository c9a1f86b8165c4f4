import { join } from 'node:path';
import { HOOK_SCRIPT, HOOK_TIMEOUT_SECONDS } from '../../guard/hook/command-line.ts';
import { HarnessError } from '../../system/errors.ts';
import { exists, withScratchFolder, writeAtomically } from '../../system/files.ts';
import { succeeded } from '../../system/process/run.ts';
import { oneLine } from '../../system/text.ts';
import { isAtLeast } from '../../system/versions.ts';
import { askAgent, type Installation } from '../installation.ts';

// The oldest that was seen to block a call whose hook crashes. An older one may ignore onFailure.
const BLOCKS_ON_FAILURE = '2.1.358';
const GUARDED_TOOLS = 'Bash|PowerShell|Read|Write|Edit|MultiEdit|NotebookEdit|Grep';
const MAKE_FILE = "require('node:fs').writeFileSync(process.argv[1], '')";

/** The settings that install the guard for one call, with the user's own untouched. */
export function guardHooks(): object {
  const hook = nodeHook(HOOK_SCRIPT);
  return withHooks({
    PreToolUse: [{ matcher: GUARDED_TOOLS, hooks: [{ ...hook, onFailure: 'block' }] }],
    Stop: [{ hooks: [hook] }],
  });
}

/**
 * A policy, `--bare` or `--safe-mode` switches hooks off with no message. So Claude Code is started with no
 * model call, and must be seen to run a hook that is given to it as the guard's are.
 */
export async function requireWorkingHooks(
  { program, version }: Installation,
  root: string,
  args: readonly string[],
): Promise<void> {
  if (!isAtLeast(version, BLOCKS_ON_FAILURE))
    throw unguarded(`Claude Code ${version} may run a command even when the guard's hook fails.`);
  await withScratchFolder(async (folder) => {
    const [file, proof] = [join(folder, 'settings.json'), join(folder, 'proof')];
    const settings = withHooks({ SessionStart: [{ hooks: [nodeHook('-e', MAKE_FILE, proof)] }] });
    await writeAtomically(file, JSON.stringify(settings));
    const result = await askAgent(program, root, [...args, '--settings', file, '--init-only']);
    if (!succeeded(result)) {
      const message = `Claude Code did not start: ${oneLine(result.stderr || result.stdout, 400)}`;
      throw new HarnessError('environment', message, 'Check "agent" in .harness/config.json.');
    }
    if (!(await exists(proof)))
      throw unguarded("Claude Code has hooks switched off, the guard's among them.");
  });
}

/** These settings beat the user's and the project's, which could otherwise switch hooks off. */
function withHooks(hooks: object): object {
  return { disableAllHooks: false, hooks };
}

/** With `args`, Claude Code starts the program itself, so no shell reads a path. */
function nodeHook(...args: string[]): object {
  return { type: 'command', command: process.execPath, args, timeout: HOOK_TIMEOUT_SECONDS };
}

function unguarded(message: string): HarnessError {
  const remedy =
    'Update Claude Code with `claude update`, and check that no policy or extra argument forbids hooks. To run once with neither the guard nor a sandbox, add --no-guard.';
  return new HarnessError('environment', message, remedy);
}
