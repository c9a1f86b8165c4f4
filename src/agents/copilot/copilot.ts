import { join } from 'node:path';
import * as z from 'zod';
import type { AgentSettings } from '../../config/execution-settings.ts';
import { HOOK_STARTED_FILE } from '../../guard/session-file.ts';
import { addTokens, NO_TOKENS, type Tokens } from '../../journal/call.ts';
import { readTextOrEmpty, remove } from '../../system/files.ts';
import { PLATFORM_SHELL } from '../../system/platform.ts';
import type { AgentDefinition, OpenAgent } from '../agent.ts';
import { findInstallation } from '../installation.ts';
import { count, parseLine, runTurn } from '../turn.ts';
import { CopilotTurn } from './events.ts';
import { guardArgs, requireWorkingHooks } from './hooks.ts';

const INSTALL = 'Install GitHub Copilot CLI with `npm install -g @github/copilot` and run `copilot login`';

// Only tools that the guard can rule on, and those that give names or a command's output. Which of them a call
// has depends on the model and the platform.
const READING_TOOLS = ['view', 'grep', 'rg', 'glob'];
const SHELL_TOOLS = ['bash', 'powershell'].flatMap((shell) => [shell, `read_${shell}`, `stop_${shell}`]);
const CHANGING_TOOLS = ['create', 'edit', 'apply_patch', ...SHELL_TOOLS];

/** Copilot may log in with one of these, so it gets them, and keeps them from its commands. */
const LOGIN_TOKENS = ['COPILOT_GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN'];

const usageSchema = z.object({
  modelMetrics: z.record(
    z.string(),
    z.object({ usage: z.object({ inputTokens: count, cacheReadTokens: count, outputTokens: count }) }),
  ),
});

/** The user's own GitHub Copilot CLI, with their login and model. */
const openCopilot: OpenAgent = async ({ root, settings, guard = false, readOnly }) => {
  const installation = await findInstallation(root, settings, INSTALL);
  const args = argumentsFor(settings, readOnly);
  if (guard) await requireWorkingHooks(installation, root, args);
  return {
    identity: { kind: 'copilot', version: installation.version, model: settings.model, guarded: guard },
    capabilities: {
      hooks: true,
      structuredReplies: false,
      sandbox: false,
      usage: true,
      shell: PLATFORM_SHELL,
    },
    async call(request) {
      const usageFile = join(request.folder, 'usage.json');
      const hookFile = join(request.folder, HOOK_STARTED_FILE);
      await Promise.all([remove(usageFile), remove(hookFile)]);
      const login = Object.fromEntries(
        LOGIN_TOKENS.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])),
      );
      const turn = new CopilotTurn(root, request.onActivity, guard ? hookFile : undefined);
      const result = await runTurn('Copilot', turn, {
        program: installation.program,
        args: [...args, ...(guard ? await guardArgs(request.folder) : []), '--usage-output-file', usageFile],
        root,
        settings,
        request: { ...request, env: { ...login, ...request.env } },
        stop: turn.unguarded,
      });
      return { ...result, tokens: await readTokens(usageFile) };
    },
  };
};

export const copilotAgent: AgentDefinition = {
  name: 'Copilot',
  ci: { package: '@github/copilot@1.0.102', secret: 'COPILOT_GITHUB_TOKEN' },
  open: openCopilot,
  async inspect(root, settings) {
    const installation = await findInstallation(root, settings, INSTALL);
    const args = argumentsFor(settings);
    return {
      description: `GitHub Copilot CLI ${installation.version}`,
      hooks: () => requireWorkingHooks(installation, root, args),
    };
  },
};

function argumentsFor(settings: AgentSettings, readOnly = false): string[] {
  const tools = [...READING_TOOLS, ...(readOnly ? [] : CHANGING_TOOLS)];
  return [
    '--output-format=json',
    '--no-ask-user',
    '--no-auto-update',
    // The prompt holds AGENTS.md already.
    '--no-custom-instructions',
    '--disable-builtin-mcps',
    `--available-tools=${tools.join(',')}`,
    // The guard rules on paths and hosts. Copilot's own questions would be refusals that no approval lifts.
    '--allow-all-tools',
    ...(readOnly ? [] : ['--allow-all-paths', '--allow-all-urls']),
    `--secret-env-vars=${LOGIN_TOKENS.join(',')}`,
    ...(settings.model ? [`--model=${settings.model}`] : []),
    ...(settings.effort ? [`--reasoning-effort=${settings.effort}`] : []),
    ...settings.args,
  ];
}

/** They are in a file, not in the events. A call that was ended may have left no file. */
async function readTokens(file: string): Promise<Tokens> {
  const report = parseLine(usageSchema, await readTextOrEmpty(file));
  return Object.values(report?.modelMetrics ?? {})
    .map(({ usage }) => ({
      input: usage.inputTokens,
      cached: usage.cacheReadTokens,
      output: usage.outputTokens,
    }))
    .reduce(addTokens, NO_TOKENS);
}
