import { join, posix } from 'node:path';
import { ciSetupOf } from '../../agents/open-agent.ts';
import { settingsFor } from '../../agents/roles.ts';
import { type JsonDocument, parseJsonDocument, readJsonDocument } from '../../config/json-document.ts';
import { parseConfig } from '../../config/load.ts';
import { CONFIG_FILE } from '../../config/schema.ts';
import { type CiSystem, GLOBAL_JSON, isInitFile, PLAN_FOLDERS, SCHEMAS_FOLDER } from '../../plan/layout.ts';
import { RepositoryFiles } from '../../plan/repository-files.ts';
import { uncommittedWork } from '../../plan/work-tree.ts';
import { findDotnet } from '../../system/dotnet.ts';
import { HarnessError } from '../../system/errors.ts';
import { withScratchFolder, writeAtomically } from '../../system/files.ts';
import { Git } from '../../system/git/git.ts';
import { readStatus } from '../../system/git/trees.ts';
import { formatJson } from '../../system/json.ts';
import { endRunLeftovers } from '../../system/process/tree.ts';
import { findRuntimes } from '../runtimes.ts';
import { END_OF_SUPPORT, RECOMMENDED } from '../support.ts';
import { type InitAdvice, type Asker, withSetting } from './advice.ts';
import { discover, type DiscoveryRequest } from './discover.ts';
import { gitignoreAdvice, type InitFile, writeMissingFiles, writeWorkflows } from './files.ts';
import { ownStrictnessAdvice, runSettingsAdvice } from './project-settings.ts';
import { findSdk, globalJsonAdvice, pinBeside, sdkPin } from './sdk-pin.ts';
import { faultAdvice, lenientWorkspace, projectAdvice, verificationAdvice } from './trial.ts';

export interface InitRequest {
  /** The working folder. */
  folder: string;
  target?: string;
  name?: string;
  /** Whether to build and test today's code. */
  build: boolean;
  /** The system to write workflows for. */
  ci?: CiSystem;
  asker: Asker;
  onProgress(text: string): void;
}

export interface Adoption {
  target: string;
  testProjects: string[];
  files: InitFile[];
  /** How many uncommitted files a run would refuse to start with. */
  uncommitted: number;
  advice: (InitAdvice & { applied: boolean })[];
  /** `planned`: the first step will create the solution. `untried`: it was not built. */
  code: 'passes' | 'fails' | 'planned' | 'untried';
  /** With which the workflows log the agent in. */
  secret?: string;
}

/** Adopts a repository. Files and settings are saved before the slow build, which a person may interrupt. */
export async function initialize(request: InitRequest): Promise<Adoption> {
  const git = await Git.open(request.folder);
  return withScratchFolder((scratch) => adopt(git, scratch, request).finally(endRunLeftovers));
}

async function adopt(git: Git, scratch: string, request: InitRequest): Promise<Adoption> {
  const first = await findSdk(git.root);
  const selected = first.ok ? first.version : undefined;
  const { document, frameworks, offered } = await findConfig({ ...request, git, scratch, sdk: selected });
  const { config } = parseConfig(document.bytes);
  const { target, testProjects } = config;
  const agent = ciSetupOf(settingsFor(config, 'implementer').kind);
  const ownPin = await pinBeside(git.root, target);
  const globalJson = { sdk: ownPin ?? sdkPin(selected, frameworks) };
  const files = await writeMissingFiles(git, { target, config: document.bytes, globalJson });
  if (request.ci) files.push(...(await writeWorkflows(git.root, request.ci, agent)));
  const sdk = ownPin ? await findSdk(git.root) : first;

  const hasCode = new RepositoryFiles(git.root).find(target) !== undefined;
  const blockers = [...(await globalJsonAdvice(git.root)), ...(sdk.ok ? [] : [faultAdvice(sdk.fault)])];
  const advice = [
    ...offered,
    ...(await offer(git.root, [...(await gitignoreAdvice(git.root)), ...blockers], request.asker)),
    ...(hasCode && sdk.ok ? await tryCode(git, scratch, document, request) : []),
  ];
  const code = stateOfCode(advice, { hasCode, built: sdk.ok && request.build });
  const secret = request.ci === 'github' ? agent.secret : undefined;
  return { target, testProjects, files, uncommitted: await countUncommitted(git), advice, code, secret };
}

async function countUncommitted(git: Git): Promise<number> {
  const isPlanFile = (path: string): boolean =>
    isInitFile(path) || PLAN_FOLDERS.some((folder) => path.startsWith(`${folder}/`));
  return uncommittedWork(git.root, await readStatus(git)).filter((path) => !isPlanFile(path)).length;
}

/** The config that is there, or a new one. */
async function findConfig(
  request: DiscoveryRequest,
): Promise<{ document: JsonDocument; frameworks?: string[]; offered: Adoption['advice'] }> {
  const existing = readJsonDocument(request.git.root, CONFIG_FILE);
  if (existing) {
    const { config } = parseConfig(existing.bytes);
    refuseOtherTarget(config.target, request);
    return { document: existing, frameworks: config.frameworks, offered: [] };
  }
  const { target, testProjects, frameworks: targeted } = await discover(request);
  const offered = targeted ? undefined : await offerNewFramework(request);
  const frameworks = offered?.applied ? [RECOMMENDED.framework] : targeted;
  const config = {
    $schema: posix.relative(posix.dirname(CONFIG_FILE), `${SCHEMAS_FOLDER}/config.schema.json`),
    version: 2,
    target,
    testProjects,
    ...(frameworks?.length && {
      frameworks: [...new Set(frameworks.map((name) => name.replace(/-.*/, '')))],
    }),
    tdd: { pairing: 'covered', coverage: 'require', mutation: 'require' },
    requireChange: true,
    acceptance: true,
  };
  return {
    document: parseJsonDocument(Buffer.from(formatJson(config)), CONFIG_FILE),
    frameworks,
    offered: offered ? [offered] : [],
  };
}

/** Asked before any file is written, since global.json must select an SDK that can build it. */
async function offerNewFramework({
  sdk = '0',
  asker,
}: DiscoveryRequest): Promise<Adoption['advice'][number]> {
  const { framework } = RECOMMENDED;
  const problem = `The new solution would target net8.0, which has no support after ${END_OF_SUPPORT[8]}.`;
  if (Number.parseInt(sdk, 10) < RECOMMENDED.sdk) {
    const fix = `For ${framework}, install SDK ${RECOMMENDED.sdk} (https://dot.net/download), name it in ${GLOBAL_JSON}, and add "frameworks": ["${framework}"] to the config.`;
    return { problem, fix, optional: true, applied: false };
  }
  const advice = { problem, setting: { key: 'frameworks', value: [framework] }, optional: true };
  return { ...advice, applied: await asker.accepts(advice) };
}

function refuseOtherTarget(configured: string, { target, name }: DiscoveryRequest): void {
  const stem = (path: string): string => path.replace(/^.*[\\/]|\.sln$/gi, '').toLowerCase();
  const asked = target ?? name;
  if (asked === undefined || stem(asked) === stem(configured)) return;
  const message = `${CONFIG_FILE} has the target ${configured} already, and init overwrites nothing.`;
  throw new HarnessError('usage', message, 'Change "target" in that file.');
}

/** The build is tried as if every setting so far had been accepted, so that one pass finds all there is. */
async function tryCode(
  git: Git,
  scratch: string,
  document: JsonDocument,
  request: InitRequest,
): Promise<Adoption['advice']> {
  const { config } = parseConfig(document.bytes);
  const runtimes = await findRuntimes(findDotnet(), git.root, git);
  const { advice, buildable } = await projectAdvice(lenientWorkspace(git, config, scratch), runtimes);
  if (!config.runSettings) advice.push(...(await runSettingsAdvice(git)));
  const answered = await offer(git.root, advice, request.asker);
  if (!request.build || !buildable) return answered;
  request.onProgress(`Building ${config.target} and running its tests…`);
  const assumed = advice.flatMap(({ setting }) => setting ?? []).reduce(withSetting, document);
  const built = await verificationAdvice(git, scratch, assumed);
  const strictness = await ownStrictnessAdvice(git, built);
  return [...answered, ...(await offer(git.root, [...built, ...strictness], request.asker))];
}

async function offer(root: string, advice: InitAdvice[], asker: Asker): Promise<Adoption['advice']> {
  const answered: Adoption['advice'] = [];
  for (const item of advice) {
    const { setting } = item;
    // Read afresh each time: the person may have edited it during the build.
    const config = setting && (await asker.accepts(item)) ? readJsonDocument(root, CONFIG_FILE) : undefined;
    if (setting && config) await writeAtomically(join(root, CONFIG_FILE), withSetting(config, setting).bytes);
    answered.push({ ...item, applied: config !== undefined });
  }
  return answered;
}

function stateOfCode(
  advice: Adoption['advice'],
  { hasCode, built }: { hasCode: boolean; built: boolean },
): Adoption['code'] {
  if (!hasCode) return 'planned';
  if (advice.some(({ applied, optional }) => !applied && !optional)) return 'fails';
  return built ? 'passes' : 'untried';
}
