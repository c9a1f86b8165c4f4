import { readdirSync, readFileSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import type { CiSetup } from '../../agents/agent.ts';
import { parseConfig } from '../../config/load.ts';
import { type Config, CONFIG_FILE } from '../../config/schema.ts';
import { asArgument } from '../../plan/command-line.ts';
import {
  AGENTS_FILE,
  type CiSystem,
  evidencePath,
  GITATTRIBUTES,
  GITIGNORE,
  GLOBAL_JSON,
  rawOutputPath,
  RECORDS_README,
  SCHEMAS_FOLDER,
  SKILL_FILE,
  TOP_INDEX,
  WORKFLOW_FILES,
} from '../../plan/layout.ts';
import { RepositoryFiles } from '../../plan/repository-files.ts';
import { readIfExists, writeAtomically } from '../../system/files.ts';
import type { Git } from '../../system/git/git.ts';
import { formatJson } from '../../system/json.ts';
import { packageFile, renderTemplate } from '../../system/package-files.ts';
import { testCommands } from '../test-commands.ts';
import type { InitAdvice } from './advice.ts';

export interface InitFile {
  path: string;
  action: 'created' | 'extended' | 'kept';
}

export interface Contents {
  target: string;
  config: Uint8Array;
  globalJson: object;
}

const RAW_OUTPUT_RULE = ["# Harness: the raw output of each step's last call", 'phases/*/step*-output.json'];
const EVIDENCE_RULE = [
  '# Harness: folded in the diff of a pull request',
  'docs/phase/*/step*.evidence.json linguist-generated',
  `${SCHEMAS_FOLDER}/* linguist-generated`,
];
const BUILD_OUTPUT_RULE = ['# Build output', 'bin/', 'obj/', 'TestResults/', '.vs/', '*.user', ''];

/** Writes the files that are missing, and replaces none. */
export async function writeMissingFiles(git: Git, contents: Contents): Promise<InitFile[]> {
  return [
    ...(await writeUnlessThere(git.root, Object.entries(filesOf(contents)))),
    { path: GITIGNORE, action: await ignoreRawOutput(git) },
    { path: GITATTRIBUTES, action: await markEvidence(git) },
  ];
}

export function writeWorkflows(root: string, system: CiSystem, agent: CiSetup): Promise<InitFile[]> {
  return writeUnlessThere(root, workflowsOf(system, agent));
}

/** The files of `harness init --ci`. Nothing of the repository goes into their text. */
export function workflowsOf(system: CiSystem, agent: CiSetup): [path: string, text: string][] {
  const values = {
    installHarness: renderTemplate('ci/install-harness.yml').trimEnd(),
    installDotnet: renderTemplate('ci/install-dotnet.yml').trimEnd(),
    agentPackage: agent.package,
    agentSecret: agent.secret,
  };
  const templateOf = (path: string): string => (system === 'azure' ? 'azure-pipelines.yml' : basename(path));
  return WORKFLOW_FILES[system].map((path) => [path, renderTemplate(`ci/${templateOf(path)}`, values)]);
}

async function writeUnlessThere(root: string, wanted: [string, string | Uint8Array][]): Promise<InitFile[]> {
  const existing = new RepositoryFiles(root);
  const files: InitFile[] = [];
  for (const [path, content] of wanted) {
    // A workflow is the same one under either extension, and two of it would both run.
    const found = existing.find(path) ?? existing.find(path.replace(/\.yml$/, '.yaml'));
    if (found === undefined) await writeAtomically(join(root, path), content);
    files.push({ path: found ?? path, action: found === undefined ? 'created' : 'kept' });
  }
  return files;
}

/** `>` in PowerShell 5.1 writes such a file. */
export async function gitignoreAdvice(root: string): Promise<InitAdvice[]> {
  if (!isUtf16(await readIfExists(join(root, GITIGNORE)))) return [];
  const problem = `${GITIGNORE} is saved as UTF-16, which git cannot read, so it ignores nothing.`;
  return [{ problem, fix: 'Save it as UTF-8, then run `harness init` again.', optional: true }];
}

const isUtf16 = (bytes: Buffer | undefined): boolean => bytes?.includes(0) ?? false;

function filesOf({ target, config, globalJson }: Contents): Record<string, string | Uint8Array> {
  const schemas = readdirSync(packageFile('schemas')).map((name): [string, Uint8Array] => [
    `${SCHEMAS_FOLDER}/${name}`,
    readFileSync(packageFile('schemas', name)),
  ]);
  return {
    [CONFIG_FILE]: config,
    ...Object.fromEntries(schemas),
    [AGENTS_FILE]: renderTemplate('init/agents.md', {
      project: parse(target).name,
      commands: commandList(parseConfig(config).config),
    }),
    [SKILL_FILE]: renderTemplate('init/skill.md'),
    [TOP_INDEX]: formatJson({ $schema: `../${SCHEMAS_FOLDER}/phases.schema.json`, phases: [] }),
    [RECORDS_README]: renderTemplate('init/records.md'),
    [GLOBAL_JSON]: formatJson(globalJson),
  };
}

function commandList(config: Config): string {
  // SDK 8 cannot read a .slnx, and the test commands build too.
  const build = /\.slnx$/i.test(config.target)
    ? []
    : [`- Build: \`dotnet build ${asArgument(config.target)}\``];
  return [...build, ...testCommands(config).map((command) => `- Test: \`${command}\``)].join('\n');
}

async function ignoreRawOutput(git: Git): Promise<InitFile['action']> {
  const ignored = await git.read(['check-ignore', '--no-index', rawOutputPath('any', 0)], [0, 1]);
  return ignored === '' ? appendRule(join(git.root, GITIGNORE), RAW_OUTPUT_RULE, BUILD_OUTPUT_RULE) : 'kept';
}

async function markEvidence(git: Git): Promise<InitFile['action']> {
  const attribute = await git.read(['check-attr', 'linguist-generated', '--', evidencePath('any', 0)]);
  return attribute.trim().endsWith('unspecified')
    ? appendRule(join(git.root, GITATTRIBUTES), EVIDENCE_RULE)
    : 'kept';
}

async function appendRule(path: string, rule: string[], ifNew: string[] = []): Promise<InitFile['action']> {
  const before = await readIfExists(path);
  // Bytes are kept as they are: git reads the file in no particular encoding.
  const text = before?.toString('latin1') ?? '';
  if (isUtf16(before) || text.includes(rule.at(-1) ?? '')) return 'kept';

  const separator = text.endsWith('\n') || text === '' ? [''] : ['', ''];
  const lines = [...(before ? separator : ifNew), ...rule, ''];
  await writeAtomically(
    path,
    Buffer.from(text + lines.join(text.includes('\r\n') ? '\r\n' : '\n'), 'latin1'),
  );
  return before ? 'extended' : 'created';
}
