import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CallResult } from '../../journal/call.ts';
import { renderTemplate } from '../../system/package-files.ts';
import { PLATFORM_SHELL } from '../../system/platform.ts';
import type { AgentDefinition, AgentOptions, CallRequest, OpenAgent } from '../agent.ts';
import { callNotMade } from '../faults.ts';
import type { Installation } from '../installation.ts';
import { type RestoreService, withRestoreService } from '../restore-service.ts';
import { runTurn } from '../turn.ts';
import { checkLogin, checkSandbox, limitsForRun } from './checks.ts';
import type { DotnetLimit } from './dotnet-probe.ts';
import { CodexTurn } from './events.ts';
import { refuseDisabledHooks, requireHookRuns, trustedHookArgs } from './hooks.ts';
import { findCodex, listFeatures, offlineArgs, setting } from './installation.ts';
import { chooseSandbox, type Sandbox } from './sandbox.ts';

/** One version of Codex, checked and ready for calls. */
interface ReadyCodex extends Installation {
  args: string[];
  limits: DotnetLimit[];
}

const ENDLESS_RETRIES = 'unbounded_connection_retries';

/** The user's own Codex, with their login, model and CODEX_HOME. */
export const openCodex: OpenAgent = async (options) => {
  const { root, settings, guard = false } = options;
  if (guard) refuseDisabledHooks(settings.args);
  let codex = await prepare(await findCodex(root, settings), options);

  // Another version may hash the hook differently, and would then skip it with no message.
  async function followUpdate(): Promise<void> {
    const found = await findCodex(root, settings);
    if (found.version !== codex.version) codex = await prepare(found, options);
  }

  async function exec(request: CallRequest, restore?: RestoreService): Promise<CallResult> {
    const notes = await sandboxNotes(codex.limits, request.folder, restore);
    return runTurn('Codex', new CodexTurn(root, request.onActivity), {
      program: codex.program,
      args: [
        ...codex.args,
        ...(restore ? ['--add-dir', restore.folder] : []),
        ...(await schemaArgs(request)),
        '-',
      ],
      root,
      settings,
      request: { ...request, prompt: request.prompt + notes },
    });
  }

  return {
    get identity() {
      return { kind: 'codex', version: codex.version, model: settings.model, guarded: guard };
    },
    capabilities: {
      hooks: true,
      structuredReplies: true,
      sandbox: isSandboxed(options),
      usage: true,
      shell: PLATFORM_SHELL,
    },
    async call(request) {
      const refused = guard ? await followUpdate().catch(callNotMade) : undefined;
      if (refused) return refused;
      return codex.limits.includes('no-restore')
        ? withRestoreService(root, (restore) => exec(request, restore))
        : exec(request);
    },
  };
};

export const codexAgent: AgentDefinition = {
  name: 'Codex',
  canBlockNetwork: true,
  ci: { package: '@openai/codex@0.177.3', secret: 'CODEX_API_KEY' },
  open: openCodex,
  async inspect(root, settings) {
    const installation = await findCodex(root, settings);
    const { program, version } = installation;
    const options = { root, settings, usesDotnet: true };
    return {
      description: `Codex ${version}`,
      login: () => checkLogin(program, root),
      sandbox: async () =>
        isSandboxed(options)
          ? checkSandbox((await configure(installation, options)).sandbox, version, options)
          : { message: 'The agent runs with no sandbox.', remedy: 'Keep that for disposable machines.' },
      hooks: async () => {
        refuseDisabledHooks(settings.args);
        await configure(installation, { ...options, usesDotnet: false, guard: true });
      },
    };
  },
};

/** The user's extra arguments can take the sandbox away. */
function isSandboxed({ settings, readOnly }: AgentOptions): boolean {
  if (readOnly) return !settings.args.some((arg) => /sandbox|yolo|full-auto/i.test(arg));
  return settings.sandbox === 'workspace-write' && !settings.args.some((arg) => /and-sandbox|yolo/.test(arg));
}

async function prepare(installation: Installation, options: AgentOptions): Promise<ReadyCodex> {
  const { args, sandbox } = await configure(installation, options);
  const limits = isSandboxed(options) ? await limitsForRun(sandbox, installation.version, options) : [];
  return { ...installation, args, limits };
}

async function configure(
  { program }: Installation,
  options: AgentOptions,
): Promise<{ args: string[]; sandbox: Sandbox }> {
  const { root, settings, guard, readOnly } = options;
  const features = await listFeatures(program, root);
  const [sandbox, hooks, offline] = await Promise.all([
    chooseSandbox(program, options, features),
    guard ? trustedHookArgs(program, root) : [],
    readOnly || !settings.network ? offlineArgs(program, root, settings, features) : [],
  ]);
  const args = [
    'exec',
    '--json',
    ...sandbox.args,
    ...offline,
    ...setting('approval_policy', 'never'),
    // The prompt holds AGENTS.md already.
    ...setting('project_doc_max_bytes', 0),
    ...(features.has(ENDLESS_RETRIES) ? ['--disable', ENDLESS_RETRIES] : []),
    // Codex refuses a flag that is given twice.
    ...(settings.model && !settings.args.some((arg) => /^(-m|--model)(=|$)/.test(arg))
      ? [`--model=${settings.model}`]
      : []),
    ...(settings.effort ? setting('model_reasoning_effort', settings.effort) : []),
    ...settings.args,
    // Last, so that no extra `-c` overrides them.
    ...hooks,
  ];
  if (guard) await requireHookRuns(program, root, args);
  return { args, sandbox };
}

/** What is added to the prompt. It is kept beside it in the call's folder. */
async function sandboxNotes(
  limits: DotnetLimit[],
  folder: string,
  restore?: RestoreService,
): Promise<string> {
  if (limits.length === 0) return '';
  const notes = limits.map((limit) =>
    renderTemplate(`sandbox/${limit}.md`, { restore: restore?.command ?? '' }).trim(),
  );
  const text = renderTemplate('sandbox/notes.md', { notes: notes.join('\n') });
  await writeFile(join(folder, 'sandbox-notes.md'), text);
  return `\n\n${text}`;
}

async function schemaArgs({ replySchema, folder }: CallRequest): Promise<string[]> {
  if (!replySchema) return [];
  const file = join(folder, 'reply-schema.json');
  await writeFile(file, JSON.stringify(replySchema));
  return ['--output-schema', file];
}
