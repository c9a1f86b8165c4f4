import { join } from 'node:path';
import type { AgentSettings } from '../../config/execution-settings.ts';
import { minutesToMs } from '../../system/clock.ts';
import { writeAtomically } from '../../system/files.ts';
import type { AgentDefinition, OpenAgent } from '../agent.ts';
import { callNotMade } from '../faults.ts';
import { findInstallation } from '../installation.ts';
import { runTurn } from '../turn.ts';
import { ClaudeTurn } from './events.ts';
import { guardHooks, requireWorkingHooks } from './hooks.ts';

const INSTALL =
  'Install Claude Code with `npm install -g @anthropic-ai/claude-code` and run `claude auth login`';

// Only tools that the guard can rule on, and Glob, which gives names alone.
const READING_TOOLS = ['Read', 'Grep', 'Glob'];
const CHANGING_TOOLS = ['Bash', 'PowerShell', 'Write', 'Edit', 'NotebookEdit'];

const SWITCHES = {
  // Each call starts fresh, and leaves nothing running.
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
  // Otherwise "@.env" in a prompt would send that file with no tool call for the guard to rule on.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
};

/** The user's own Claude Code, headless, with their login and model. */
const openClaude: OpenAgent = async ({ root, settings, guard = false, readOnly }) => {
  const installation = await findInstallation(root, settings, INSTALL);
  const args = argumentsFor(settings, readOnly);
  const checkHooks = async (): Promise<void> => {
    if (guard) await requireWorkingHooks(installation, root, args);
  };
  await checkHooks();
  return {
    identity: { kind: 'claude', version: installation.version, model: settings.model, guarded: guard },
    capabilities: { hooks: true, structuredReplies: true, sandbox: false, usage: true, shell: 'bash' },
    async call(request) {
      // Again, since Claude Code can update itself, and its settings can change, in the course of a night.
      const refused = await checkHooks().catch(callNotMade);
      if (refused) return refused;
      const env = { ...SWITCHES, ...commandLimits(settings), ...request.env };
      const settingsFile = join(request.folder, 'claude-settings.json');
      // The variables are named here too, or those in the project's own settings would beat them.
      const callSettings = { env, claudeMdExcludes: [agentsFile(root)], ...(guard && guardHooks()) };
      await writeAtomically(settingsFile, JSON.stringify(callSettings));
      const schemaArgs = request.replySchema ? ['--json-schema', JSON.stringify(request.replySchema)] : [];
      return runTurn('Claude Code', new ClaudeTurn(root, request.onActivity), {
        program: installation.program,
        // Last, so that no extra argument overrides the hooks.
        args: [...args, ...schemaArgs, '--settings', settingsFile],
        root,
        settings,
        request: { ...request, env, prompt: asPlainText(request.prompt) },
      });
    },
  };
};

export const claudeAgent: AgentDefinition = {
  name: 'Claude Code',
  ci: { package: '@anthropic-ai/claude-code@2.1.358', secret: 'ANTHROPIC_API_KEY' },
  open: openClaude,
  async inspect(root, settings) {
    const installation = await findInstallation(root, settings, INSTALL);
    const args = argumentsFor(settings);
    return {
      description: `claude ${installation.version}`,
      hooks: () => requireWorkingHooks(installation, root, args),
    };
  },
};

function argumentsFor(settings: AgentSettings, readOnly = false): string[] {
  const tools = [...READING_TOOLS, ...(readOnly ? [] : CHANGING_TOOLS)].join(',');
  return [
    '--print',
    '--output-format=stream-json',
    '--verbose',
    '--no-session-persistence',
    '--disable-slash-commands',
    '--strict-mcp-config',
    `--tools=${tools}`,
    `--allowedTools=${tools}`,
    // Whatever else would need a person is denied. Unlike bypassPermissions, this also works for root.
    '--permission-mode=dontAsk',
    ...(settings.model ? [`--model=${settings.model}`] : []),
    ...(settings.effort ? [`--effort=${settings.effort}`] : []),
    ...settings.args,
  ];
}

/** By default it ends a command after two minutes. It prints nothing meanwhile, so silence sets the limit. */
function commandLimits({ silenceMinutes }: AgentSettings): Record<string, string> {
  const limit = String(minutesToMs(Math.max(2, silenceMinutes - 1)));
  return { BASH_DEFAULT_TIMEOUT_MS: limit, BASH_MAX_TIMEOUT_MS: limit };
}

/** Claude Code takes a leading slash for a command of its own, even with commands switched off. */
function asPlainText(prompt: string): string {
  return prompt.trimStart().startsWith('/') ? `Your task:\n${prompt}` : prompt;
}

/** The prompt holds it already. */
function agentsFile(root: string): string {
  return join(root, 'AGENTS.md').replaceAll('\\', '/');
}
