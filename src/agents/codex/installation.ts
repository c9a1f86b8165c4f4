import * as z from 'zod';
import type { AgentSettings } from '../../config/execution-settings.ts';
import { isWindows } from '../../system/platform.ts';
import { type Program, withoutStoreApps } from '../../system/process/programs.ts';
import { askAgent, findInstallation, type Installation } from '../installation.ts';
import { parseLine } from '../turn.ts';

const INSTALL = 'Install Codex with `npm install -g @openai/codex` and run `codex login`';
const CONFIG_FLAG = /^(-c|--config|-p|--profile|--enable|--disable)(=|$)/;

/** These work outside the sandbox, so its limits on the network and on writing do not hold them. */
const OUTSIDE_FEATURES = ['apps', 'plugins', 'browser_use', 'computer_use', 'image_generation'];

const serversSchema = z.array(z.object({ name: z.string() }));

export async function findCodex(root: string, settings: AgentSettings): Promise<Installation> {
  const { program, version } = await findInstallation(root, settings, INSTALL);
  // Codex takes the first pwsh on PATH, and its sandbox cannot start the one from winget or the Store.
  const env = isWindows ? { PATH: withoutStoreApps(process.env.PATH ?? '') } : undefined;
  return { program: { ...program, env }, version };
}

/** The features that this Codex has. Naming any other stops it. */
export async function listFeatures(codex: Program, root: string): Promise<Set<string>> {
  const { stdout } = await askAgent(codex, root, ['features', 'list']);
  return new Set(stdout.match(/^\w+(?= +(?!removed)\S.* (true|false)\s*$)/gm));
}

/** Switches off web search, apps, plugins and the user's MCP servers. */
export async function offlineArgs(
  codex: Program,
  root: string,
  settings: AgentSettings,
  features: ReadonlySet<string>,
): Promise<string[]> {
  const disabled = OUTSIDE_FEATURES.filter((name) => features.has(name)).flatMap((name) => [
    '--disable',
    name,
  ]);
  const { stdout } = await askAgent(codex, root, [
    ...configArgs(settings),
    ...disabled,
    'mcp',
    'list',
    '--json',
  ]);
  const servers = (parseLine(serversSchema, stdout) ?? []).map(
    ({ name }) => `${JSON.stringify(name)}={enabled=false}`,
  );
  return [
    ...setting('web_search', 'disabled'),
    ...disabled,
    ...(servers.length > 0 ? ['-c', `mcp_servers={${servers.join(',')}}`] : []),
  ];
}

/** Those of the user's extra arguments that change Codex's config, and so belong to its other commands too. */
export function configArgs({ args }: AgentSettings): string[] {
  return args.filter(
    (arg, index) => CONFIG_FLAG.test(arg) || CONFIG_FLAG.exec(args[index - 1] ?? '')?.[2] === '',
  );
}

/** A `-c` override, for a key that has no flag of its own. JSON's strings, booleans and arrays are valid TOML. */
export function setting(key: string, value: string | number | boolean | readonly string[]): string[] {
  return ['-c', `${key}=${JSON.stringify(value)}`];
}
