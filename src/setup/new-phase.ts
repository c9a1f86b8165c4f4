import { existsSync } from 'node:fs';
import { join, parse } from 'node:path';
import { accepted } from '../config/diagnostics.ts';
import {
  inspectJsonFile,
  type JsonDocument,
  parseJsonDocument,
  readJsonDocument,
} from '../config/json-document.ts';
import { inspectConfig } from '../config/load.ts';
import { type Config, CONFIG_FILE } from '../config/schema.ts';
import { asArgument } from '../plan/command-line.ts';
import { matchFolder, phaseFolders } from '../plan/find-phase.ts';
import { STEP_NAME } from '../plan/index-schemas.ts';
import { phaseIndexPath, SCHEMAS_FOLDER, stepFilePath } from '../plan/layout.ts';
import { inspectPhaseIndex, parsePhaseIndex, type Step } from '../plan/phase-index.ts';
import { foldName, phaseNameOf, phaseNameProblem } from '../plan/phase-name.ts';
import { RepositoryFiles } from '../plan/repository-files.ts';
import { mirrorPhase, readTopIndex } from '../plan/state.ts';
import { isExecuting, liveRuns } from '../state/work-tree-lock.ts';
import { timestamp } from '../system/clock.ts';
import { HarnessError } from '../system/errors.ts';
import { writeAtomically } from '../system/files.ts';
import { Git } from '../system/git/git.ts';
import { formatJson } from '../system/json.ts';
import { renderTemplate } from '../system/package-files.ts';
import { oneLine } from '../system/text.ts';
import { testCommands } from './test-commands.ts';

export interface NewSteps {
  phase: string;
  /** False if the steps were added to a phase that was there. */
  created: boolean;
  steps: NewStep[];
}

interface NewStep {
  step: number;
  name: string;
  file: string;
  /** True if the step file was there already, and was left as it is. */
  kept: boolean;
}

/** Creates a phase, or appends steps to one. Nothing is written unless all of it can be. */
export async function addSteps(root: string, typedPhase: string, names: string[]): Promise<NewSteps> {
  const typed = phaseNameOf(typedPhase);
  const phase = matchFolder(typed, await phaseFolders(root)) ?? typed;
  refuseBadPhaseName(phase);
  await refuseWhileRunning(root, phase);
  readTopIndex(root);
  const config = inspectConfig(inspectJsonFile(root, CONFIG_FILE)).value;
  const existing = readJsonDocument(root, phaseIndexPath(phase));
  const index = existing ?? emptyIndex(root, phase, config);
  const earlier = accepted(inspectPhaseIndex({ value: index, diagnostics: [] }), index.file).steps;
  refuseBadStepNames(names, earlier);

  const files = new RepositoryFiles(root);
  const first = Math.max(-1, ...earlier.map(({ step }) => step)) + 1;
  const steps = names.map((name, offset): NewStep => {
    const file = stepFilePath(phase, first + offset);
    return { step: first + offset, name, file, kept: files.find(file) !== undefined };
  });
  const { bytes } = withSteps(index, earlier.length, steps);
  const current = parsePhaseIndex(bytes, phase).steps.find(({ status }) => status !== 'completed');

  for (const { step, name, file } of steps.filter(({ kept }) => !kept)) {
    await writeAtomically(
      join(root, file),
      renderTemplate('step.md', { step, name, commands: testCommands(config).join('\n') }),
    );
  }
  await writeAtomically(join(root, index.file), bytes);
  // A phase that has stopped stays stopped, whatever is added behind the step that stopped it.
  if (current?.status === 'pending') await mirrorPhase(root, phase, 'pending', timestamp());
  return { phase, created: !existing, steps };
}

/** The run would take the new steps for the agent's edit of its plan, and undo them. */
async function refuseWhileRunning(root: string, phase: string): Promise<void> {
  const git = await Git.openIfAny(root);
  const runs = git ? await liveRuns(git) : [];
  if (!runs.some((run) => isExecuting(run) && run.phase === phase && run.root === git?.root)) return;
  const remedy = `Wait for its end, or run \`harness stop ${asArgument(phase)}\`.`;
  throw new HarnessError(
    'environment',
    `The phase ${phase} is running here, so no step can be added now.`,
    remedy,
  );
}

function withSteps(index: JsonDocument, count: number, steps: NewStep[]): JsonDocument {
  let edited = index.set(['completed_at'], undefined);
  for (const [offset, { step, name }] of steps.entries()) {
    edited = edited.set(['steps', count + offset], { step, name, status: 'pending', context_files: [] });
  }
  return edited;
}

function emptyIndex(root: string, phase: string, config: Config | undefined): JsonDocument {
  const schema = `${SCHEMAS_FOLDER}/phase.schema.json`;
  const index = {
    $schema: existsSync(join(root, schema)) ? `../../${schema}` : undefined,
    project: parse(config?.target ?? root).name,
    phase,
    steps: [],
  };
  return parseJsonDocument(Buffer.from(formatJson(index)), phaseIndexPath(phase));
}

function refuseBadPhaseName(phase: string): void {
  const problem = foldName(phase) === 'index.json' ? 'The top index has that name' : phaseNameProblem(phase);
  if (!problem) return;
  const slug = slugOf(phase);
  const example = slug !== phase && !phaseNameProblem(slug) ? slug : 'add-parser';
  throw new HarnessError(
    'usage',
    `"${oneLine(phase)}" cannot name a phase. ${problem}.`,
    `Use a name like ${example}.`,
  );
}

function refuseBadStepNames(names: string[], earlier: Step[]): void {
  const taken = new Set(earlier.map(({ name }) => name));
  for (const name of names) {
    if (!STEP_NAME.test(name)) {
      const remedy = `Use lower-case words and hyphens, as in ${slugOf(name)}.`;
      throw new HarnessError('usage', `The step name "${oneLine(name)}" is not a kebab-case slug.`, remedy);
    }
    if (taken.has(name)) {
      throw new HarnessError(
        'usage',
        `The phase would have two steps named ${name}.`,
        'Choose another name.',
      );
    }
    taken.add(name);
  }
}

function slugOf(name: string): string {
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').match(/[\p{L}\p{N}]+/gu);
  return words?.join('-').toLowerCase() ?? 'add-parser';
}
