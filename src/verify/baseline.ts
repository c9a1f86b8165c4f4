import { join } from 'node:path';
import { inspectJson } from '../config/json-document.ts';
import { inspectConfig } from '../config/load.ts';
import { type Config, CONFIG_FILE } from '../config/schema.ts';
import { GLOBAL_JSON, isInitFile } from '../plan/layout.ts';
import { changesBetween, snapshotWork } from '../plan/work-tree.ts';
import { ensureFolder, withScratchFolder } from '../system/files.ts';
import type { Git } from '../system/git/git.ts';
import type { Change } from '../system/git/trees.ts';
import { listSome } from '../system/text.ts';
import { documentMatcher } from './documents.ts';
import type { BuildContext } from './dotnet/msbuild.ts';
import { Workspace } from './dotnet/workspace.ts';
import type { Fault } from './faults.ts';
import { FactsStore, fingerprint } from './integrity/facts-store.ts';
import { type Survey, survey } from './integrity/survey.ts';
import type { TreeFacts } from './integrity/tree-facts.ts';
import { undoOwnRewrites } from './rewritten-files.ts';
import { type ScratchCopy, withScratchCopy } from './scratch-copy.ts';
import { type Edit, isBuildSetting, readEdits, TreeFiles } from './tree-files.ts';

export interface BaselineRequest {
  git: Git;
  config: Config;
  base: string | undefined;
  logDir: string;
}

export interface BaselineReport {
  ran: boolean;
  /** The base is red, or does not build. The step goes on. */
  problem?: string;
  fault?: Fault;
  /** For the person, not for the agent. */
  warning?: string;
}

/** A base whose tests are not known to pass. */
export interface BaseToRun {
  commit: string;
  files: TreeFiles;
  /** Its fingerprint. */
  key: string;
  wasRed: boolean;
}

export async function baseToRun(request: BaselineRequest): Promise<BaseToRun | undefined> {
  const { git, config, base: commit } = request;
  const files = await TreeFiles.list(git, commit);
  if (!commit || !hasProjects(files, config)) return undefined;
  const key = fingerprint(files, config);
  const stored = await storedFacts(request, files, key);
  // What was red may have been the machine's fault, and fixed since.
  return stored && !stored.problem ? undefined : { commit, files, key, wasRed: stored !== undefined };
}

/** The whole baseline run before a call: in the work tree, if that holds the base's code. */
export async function runBaseline(request: BaselineRequest, base: BaseToRun): Promise<BaselineReport> {
  const { git, config } = request;
  const { commit, files, key } = base;
  const { tree } = await snapshotWork(git);
  if (fingerprint(await TreeFiles.list(git, tree), config) === key)
    return surveyInPlace(request, files, tree);
  const edits = await settingEditsSince(git, base);
  return reportOf(await withScratchCopy(git, commit, (copy) => surveyBase(request, copy, files, edits)));
}

/** The build settings that the work tree has changed, and so may already have fixed. */
export async function settingEditsSince(git: Git, { commit, files }: BaseToRun): Promise<Edit[]> {
  const { tree } = await snapshotWork(git);
  const changed = (await changesBetween(git, commit, tree)).map(({ path }) => path);
  return readEdits(files, await TreeFiles.list(git, tree), changed.filter(isBuildSetting));
}

/** The base is built with its own paths for a solution or a test project that the change has moved or deleted. */
export async function configForBase(
  { git, config, base }: BaselineRequest,
  changes: readonly Change[],
): Promise<Config> {
  const kindOf = (path: string): string | undefined => changes.find((change) => change.path === path)?.kind;
  const old = (kindOf(CONFIG_FILE) === 'modified' && (await configAt(git, base))) || config;
  const isGone = (path: string): boolean => kindOf(path) === 'deleted';
  const testProjects = [...new Set([...config.testProjects, ...old.testProjects.filter(isGone)])];
  return { ...config, target: isGone(old.target) ? old.target : config.target, testProjects };
}

export async function configAt(git: Git, commit: string | undefined): Promise<Config | undefined> {
  const bytes = commit && (await git.readFile(commit, CONFIG_FILE));
  return bytes ? inspectConfig(inspectJson(bytes, CONFIG_FILE)).value : undefined;
}

export function hasProjects(files: TreeFiles, { target, testProjects }: Config): boolean {
  return [target, ...testProjects].some((path) => files.holds(path));
}

/** The first `harness verify` after `init` sees the same code as the base, and need not build it twice. */
export function onlyAdopts({ changes, isStep }: { changes: readonly Change[]; isStep: boolean }): boolean {
  const isFromInit = ({ path, kind }: Change): boolean =>
    isInitFile(path) && (path !== GLOBAL_JSON || kind === 'added');
  return !isStep && changes.every(isFromInit);
}

/** From an earlier verification or baseline run of the same code, if it covered every test project. */
export async function storedFacts(
  { git, config }: Pick<BaselineRequest, 'git' | 'config'>,
  files: TreeFiles,
  key: string,
): Promise<TreeFacts | undefined> {
  const facts = await new FactsStore(git).load(key);
  const covered = (path: string): boolean =>
    !files.has(path) ||
    (facts?.projects ?? []).some((project) => project.path === path && project.role === 'test');
  return facts?.problem || config.testProjects.every(covered) ? facts : undefined;
}

/** Runs the base's code in a folder that holds it, and stores what was found. */
export async function surveyBase(
  request: Omit<BaselineRequest, 'base'>,
  copy: ScratchCopy,
  files: TreeFiles,
  edits: readonly Edit[],
): Promise<Survey> {
  const found = await survey({ workspace: await baseWorkspace(request, copy, files), files, edits });
  await storeSurvey(request, files, found);
  return found;
}

export async function baseWorkspace(
  { config, logDir }: Omit<BaselineRequest, 'base'>,
  place: ScratchCopy & Pick<BuildContext, 'stop'>,
  files: TreeFiles,
): Promise<Workspace> {
  const context = { ...place, config, logDir: await ensureFolder(join(logDir, 'baseline')) };
  return new Workspace(context, { strict: false, tree: () => Promise.resolve(files) });
}

export async function storeSurvey(
  { git, config }: Omit<BaselineRequest, 'base'>,
  files: TreeFiles,
  { facts, fault }: Survey,
): Promise<void> {
  if (!fault) await new FactsStore(git).save(fingerprint(files, config), facts);
}

/** The work tree also has the ignored files that tests may need. What the run itself changes in it is put back. */
async function surveyInPlace(
  request: BaselineRequest,
  files: TreeFiles,
  tree: string,
): Promise<BaselineReport> {
  const { git, config } = request;
  let found = await withScratchFolder((scratch) =>
    surveyBase(request, { root: git.root, scratch }, files, []),
  );
  const { others } = await undoOwnRewrites(request, tree);
  if (others.length === 0) return reportOf(found);
  // The run may have built those edits, and then did not show the base.
  if (!others.every(documentMatcher(config.docsPaths)))
    found = await withScratchCopy(git, tree, (copy) => surveyBase(request, copy, files, []));
  const warning = `Files were edited during the baseline run. They are kept, and join the step: ${listSome(others)}`;
  return { ...reportOf(found), warning };
}

export const reportOf = ({ facts, fault }: Survey): BaselineReport => ({
  ran: true,
  problem: facts.problem,
  fault,
});
