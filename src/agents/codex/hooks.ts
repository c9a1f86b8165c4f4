import { HOOK_TIMEOUT_SECONDS, hookCommandLine } from '../../guard/hook/command-line.ts';
import { expectDenial, WITHOUT_GUARD } from '../../guard/self-test.ts';
import { SESSION_VARIABLE } from '../../guard/session-file.ts';
import { HarnessError } from '../../system/errors.ts';
import type { Program } from '../../system/process/programs.ts';
import { oneLine } from '../../system/text.ts';
import { isAtLeast } from '../../system/versions.ts';
import { startWithoutModel } from '../hook-check.ts';
import { type ListedHook, listHooks } from './hook-list.ts';
import { setting } from './installation.ts';

// Older versions accept onFailure, ignore it, and run the command when the hook crashes.
const BLOCKS_ON_FAILURE = '0.173.0';
const HOOK_COUNT = 3;

/**
 * The arguments that install the guard for a call, with the user's config untouched. Codex skips an untrusted
 * hook with no message, so it is asked for the hashes, and then asked whether it trusts them.
 * Codex calls `-c` deprecated, but no flag sets a hook, and the server that gives the hashes takes no profile.
 */
export async function trustedHookArgs(codex: Program, cwd: string): Promise<string[]> {
  // With no session the hook denies everything, which shows that it starts.
  await expectDenial(cwd, { ...codex.env, [SESSION_VARIABLE]: '' }, SESSION_VARIABLE);
  return trustHooks(codex, cwd, hookCommandLine());
}

export async function trustHooks(codex: Program, cwd: string, command: string): Promise<string[]> {
  const handler = `type="command",command=${JSON.stringify(command)},timeout=${HOOK_TIMEOUT_SECONDS}`;
  const definitions = [
    '--enable',
    'hooks',
    '-c',
    `hooks.PreToolUse=[{matcher="Bash|apply_patch",hooks=[{${handler},onFailure="block"}]}]`,
    '-c',
    `hooks.Stop=[{hooks=[{${handler}}]}]`,
    '-c',
    `hooks.SessionStart=[{hooks=[{${handler}}]}]`,
  ];
  const hashes = (await ownHooks(codex, cwd, definitions)).map(
    ({ key, currentHash }) => `${JSON.stringify(key)}={trusted_hash=${JSON.stringify(currentHash)}}`,
  );
  const args = [...definitions, '-c', `hooks.state={${hashes.join(',')}}`];
  const hooks = await ownHooks(codex, cwd, args);
  if (hooks.every(({ enabled, trustStatus }) => enabled && trustStatus === 'trusted')) return args;
  throw unguarded("Codex does not trust the guard's hook, or has it switched off.");
}

/** Throws unless `codex exec`, with the arguments of a step, runs the hook. It calls no model. */
export async function requireHookRuns(codex: Program, root: string, args: readonly string[]): Promise<void> {
  const { ranHook, stdout, stderr } = await startWithoutModel(codex, root, (url) => ({
    args: [
      ...args,
      ...(args.includes('--ephemeral') ? [] : ['--ephemeral']),
      ...setting('model_provider', 'harness-check'),
      '-c',
      `model_providers.harness-check={name="Harness",base_url="${url}",request_max_retries=0,stream_max_retries=0}`,
      '-',
    ],
  }));
  if (ranHook) return;
  if (stdout.includes('"turn.started"'))
    throw unguarded("Codex accepts the guard's hook, but does not run it.");
  const remedy = 'Check the settings of Codex and "agent" in .harness/config.json.';
  throw new HarnessError('environment', `Codex did not start: ${oneLine(stderr, 400)}`, remedy);
}

/** For Codex, `--disable` beats `--enable` wherever it stands. */
export function refuseDisabledHooks(extraArgs: readonly string[]): void {
  if (!/(^| )--disable[ =]hooks( |$)/.test(extraArgs.join(' '))) return;
  const message = '"--disable hooks" in the arguments for Codex would switch the guard off.';
  throw new HarnessError('usage', message, `Remove it from .harness/config.json. ${WITHOUT_GUARD}`);
}

async function ownHooks(codex: Program, cwd: string, args: readonly string[]): Promise<ListedHook[]> {
  const list = await listHooks(codex, cwd, args);
  if ('problem' in list)
    throw unguarded(`Codex could not be asked to trust the guard's hook: ${list.problem}`);
  if (!isAtLeast(list.version, BLOCKS_ON_FAILURE)) {
    throw unguarded(`Codex ${list.version} runs a command even when the guard's hook fails.`);
  }
  if (list.hooks.length !== HOOK_COUNT) throw unguarded("Codex did not accept the guard's hooks.");
  return list.hooks;
}

function unguarded(message: string): HarnessError {
  const remedy = `Update Codex with \`npm install -g @openai/codex\`, and check that no policy forbids hooks. ${WITHOUT_GUARD}`;
  return new HarnessError('environment', message, remedy);
}
