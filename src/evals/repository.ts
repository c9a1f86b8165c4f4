import { cp, mkdir, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileIn, repositoryPathProblem } from '../agents/scripted/repository-path.ts';
import { isRecord, readJsonDocument } from '../config/json-document.ts';
import { CONFIG_FILE } from '../config/schema.ts';
import { phaseIndexPath, stepFilePath, TOP_INDEX } from '../plan/layout.ts';
import { isSecretPath } from '../plan/secret-paths.ts';
import { HarnessError } from '../system/errors.ts';
import { readIfExists, unlessMissing, writeAtomically } from '../system/files.ts';
import { type Git, splitNul } from '../system/git/git.ts';
import { formatJson } from '../system/json.ts';
import { packageFile } from '../system/package-files.ts';
import { toRepositoryPath } from '../system/paths.ts';
import { asPermissions } from './answers.ts';
import { EVALS_FOLDER } from './find-scenarios.ts';
import type { LoadedScenario } from './load-scenarios.ts';
import { copySample, createOwnRepository } from './sample.ts';

export const EVAL_PHASE = 'eval';
export const EVAL_STEP = 0;

// A scenario tells nobody of its run, waits for nobody, and calls no other model.
const LEFT_OUT = { onFinish: undefined, review: undefined, roles: undefined, guard: { askMinutes: 0 } };

/** One scenario, as it is to be run. */
export interface ScenarioRun {
  scenario: LoadedScenario;
  /** Absent outside a repository. */
  project?: Git;
  /** The settings of the live agent that does the task in place of the script. They beat the scenario's. */
  live?: object;
}

type FileContents = Record<string, string | Uint8Array>;

/** The scenario's own repository, with no remote: its starting files and a phase of one step, committed. */
export async function createScenarioRepository(root: string, run: ScenarioRun): Promise<Git> {
  const { scenario } = run;
  await mkdir(root, { recursive: true });
  const git = await createOwnRepository(root, 'eval');
  await copyBase(root, run);
  // The project may track files that its .gitignore names.
  await git.run(['add', '--all', '--force']);
  if (scenario.folder) await writeFiles(root, await filesUnder(scenario.folder));
  await writeFiles(root, scenario.files);
  await writeFiles(root, { [CONFIG_FILE]: formatJson(configFor(root, run)), ...planFiles(run) });
  await git.run(['add', '--all']);
  await git.run(['commit', '--quiet', '--no-verify', '--message', 'chore: start the scenario']);
  return git;
}

async function copyBase(root: string, { scenario, project }: ScenarioRun): Promise<void> {
  if (scenario.base === 'sample') {
    await copySample(root);
    await cp(packageFile(CONFIG_FILE), join(root, CONFIG_FILE));
  } else if (project) {
    await copyProject(project, root);
  } else {
    const remedy = 'Run the command inside the repository, or set "base" to "sample".';
    throw new HarnessError('usage', 'The scenario starts from the project, and there is none here.', remedy);
  }
}

/** As it is now, so that a setting can be tried before it is committed. */
async function copyProject(project: Git, root: string): Promise<void> {
  const list = async (...flags: string[]): Promise<string[]> =>
    splitNul(await project.run(['ls-files', '-z', ...flags]));
  const untracked = (await list('--others', '--exclude-standard')).filter((path) => !isSecretPath(path));
  // The scenarios stay behind, so that a live model cannot read what is expected of it.
  const paths = [...new Set([...(await list('--cached')), ...untracked, CONFIG_FILE])].filter(
    (path) => !path.startsWith('phases/') && !path.startsWith(`${EVALS_FOLDER}/`),
  );
  const options = {
    // For a submodule, whose link to its history would lead back into the project.
    recursive: true,
    filter: (path: string) => basename(path) !== '.git',
    verbatimSymlinks: true,
  };
  for (const path of paths) await unlessMissing(cp(join(project.root, path), join(root, path), options));
}

async function filesUnder(folder: string): Promise<FileContents> {
  const files: FileContents = {};
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    const path = toRepositoryPath(folder, file);
    if (entry.isFile() && !path.split('/').includes('.git')) files[path] = (await readIfExists(file)) ?? '';
  }
  return files;
}

async function writeFiles(root: string, files: FileContents): Promise<void> {
  for (const [path, content] of Object.entries(files)) {
    const problem = repositoryPathProblem(root, path);
    if (problem) throw new HarnessError('usage', `The starting file ${path} ${problem}.`);
    await writeAtomically(fileIn(root, path), content);
  }
}

function configFor(root: string, { scenario, live = {} }: ScenarioRun): unknown {
  const base = readJsonDocument(root, CONFIG_FILE)?.value;
  if (base === undefined) {
    const remedy = 'Run `harness init`, or set "base" to "sample".';
    throw new HarnessError(
      'usage',
      `The project has no ${CONFIG_FILE} for the scenario to start from.`,
      remedy,
    );
  }
  return [scenario.config, live, LEFT_OUT].reduce(layOver, base);
}

/** Objects are merged key by key. Any other value, a list too, replaces the one below. */
function layOver(below: unknown, above: unknown): unknown {
  if (!isRecord(below) || !isRecord(above)) return above;
  const merged = Object.entries(above).map(([key, value]) => [key, layOver(below[key], value)] as const);
  return { ...below, ...Object.fromEntries(merged) };
}

function planFiles({ scenario, live }: ScenarioRun): FileContents {
  const permissions = [...scenario.step.permissions, ...(live ? asPermissions(scenario.approvals) : [])];
  const step = { step: EVAL_STEP, name: 'scenario', status: 'pending', ...scenario.step, permissions };
  return {
    [TOP_INDEX]: formatJson({ phases: [{ dir: EVAL_PHASE, status: 'pending' }] }),
    [phaseIndexPath(EVAL_PHASE)]: formatJson({ phase: EVAL_PHASE, steps: [step] }),
    [stepFilePath(EVAL_PHASE, EVAL_STEP)]: scenario.task,
  };
}
