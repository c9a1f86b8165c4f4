import type * as z from 'zod';
import { accepted, errorAt, type Inspected, isError, startOf } from '../config/diagnostics.ts';
import {
  inspectJson,
  inspectJsonFile,
  isMissing,
  isRecord,
  type JsonDocument,
  valueAt,
} from '../config/json-document.ts';
import { inspectShape } from '../config/shape.ts';
import { type Diagnostic, HarnessError } from '../system/errors.ts';
import { Git } from '../system/git/git.ts';
import { plural } from '../system/text.ts';
import { asArgument } from './command-line.ts';
import {
  completedStepSchema,
  MAX_STEPS,
  phaseHeaderSchema,
  type STEP_STATUSES,
  stepSchema,
} from './index-schemas.ts';
import { phaseIndexPath } from './layout.ts';

export type StepStatus = (typeof STEP_STATUSES)[number];

/** A step with every default filled in. */
export interface Step extends z.output<typeof stepSchema> {
  step: number;
}

export interface PhaseIndex extends z.output<typeof phaseHeaderSchema> {
  steps: Step[];
}

export const isCompleted = ({ status }: Pick<Step, 'status'>): boolean => status === 'completed';

export function parsePhaseIndex(bytes: Uint8Array, phase: string): PhaseIndex {
  const file = phaseIndexPath(phase);
  return accepted(inspectPhaseIndex(inspectJson(bytes, file)), file);
}

export async function readPhaseIndex(root: string, phase: string): Promise<PhaseIndex> {
  return accepted(inspectPhaseIndex(inspectPhaseFile(root, phase)), phaseIndexPath(phase));
}

/** What can be read of an index, whatever is wrong with it. */
export function readableIndex(root: string, phase: string): PhaseIndex | undefined {
  return inspectPhaseIndex(inspectPhaseFile(root, phase)).value;
}

/** The steps that can be read from a commit's index. None if it has no index. */
export async function stepsAt(git: Git, revision: string, phase: string): Promise<Step[]> {
  const file = phaseIndexPath(phase);
  const bytes = await git.readFile(revision, file);
  return (bytes && inspectPhaseIndex(inspectJson(bytes, file)).value?.steps) ?? [];
}

export function inspectPhaseFile(root: string, phase: string): Inspected<JsonDocument> {
  const json = inspectJsonFile(root, phaseIndexPath(phase));
  if (!isMissing(json)) return json;
  const place = startOf(phaseIndexPath(phase));
  const fix = `Restore it from git, or create it with \`harness new ${asArgument(phase)} <step-name>\`.`;
  return { diagnostics: [errorAt(place, `The phase ${phase} has no index.json.`, fix)] };
}

// A run reads its index many times in each step, and all entries but one are as they were.
let lastCleanSteps = new Map<string, Step>();

/** Where there are errors, the value holds what could be read: one step for each entry of the file. */
export function inspectPhaseIndex(json: Inspected<JsonDocument>): Inspected<PhaseIndex> {
  const document = json.value;
  if (!document) return { diagnostics: json.diagnostics };
  const header = inspectShape(document, phaseHeaderSchema);
  const diagnostics = [...json.diagnostics, ...header.diagnostics];
  if (!header.value) return { diagnostics };

  const entries = header.value.steps;
  if (entries.length > MAX_STEPS) {
    const message = `This phase has ${plural(entries.length, 'step')}, and the limit is ${plural(MAX_STEPS, 'step')}.`;
    return { diagnostics: [errorAt(document.place(['steps']), message, 'Split it into several phases.')] };
  }
  const steps: Step[] = [];
  const clean = new Map<string, Step>();
  for (const position of entries.keys()) {
    const nextNumber = (steps.at(-1)?.step ?? -1) + 1;
    const key = `${nextNumber} ${JSON.stringify(valueAt(document.value, ['steps', position]))}`;
    const known = lastCleanSteps.get(key);
    const inspected = known ? { step: known, diagnostics: [] } : inspectStep(document, position, nextNumber);
    if (inspected.diagnostics.length === 0) clean.set(key, inspected.step);
    steps.push(inspected.step);
    for (const diagnostic of inspected.diagnostics) diagnostics.push(diagnostic);
  }
  lastCleanSteps = clean;
  return {
    value: { ...header.value, steps },
    diagnostics: [...diagnostics, ...duplicateNumbers(document, steps)],
  };
}

/** The position of a step in the file's list. */
export function positionOfStep({ steps }: PhaseIndex, phase: string, step: number): number {
  const position = steps.findIndex((candidate) => candidate.step === step);
  if (position >= 0) return position;
  throw new HarnessError(
    'usage',
    `${phaseIndexPath(phase)} has no step ${step}.`,
    'See its steps with `harness status`.',
  );
}

function inspectStep(
  document: JsonDocument,
  position: number,
  nextNumber: number,
): { step: Step; diagnostics: Diagnostic[] } {
  const path = ['steps', position];
  const { value, diagnostics } = inspectShape(document, stepSchema, path);
  const fields = value ?? readableFields(valueAt(document.value, path), nextNumber);
  const step = { ...fields, step: fields.step ?? nextNumber };
  if (step.status !== 'completed') return { step, diagnostics };
  return {
    step,
    diagnostics: value ? [] : inspectShape(document, completedStepSchema, path).diagnostics.filter(isError),
  };
}

/** The fields of an entry that are valid, and defaults for the rest. */
function readableFields(entry: unknown, number: number): z.output<typeof stepSchema> {
  const written = isRecord(entry) ? entry : {};
  const valid = Object.entries(stepSchema.shape)
    .filter(([key, field]) => key in written && field.safeParse(written[key]).success)
    .map(([key]): [string, unknown] => [key, written[key]]);
  const fields = stepSchema.parse({ name: 'unnamed', ...Object.fromEntries(valid) });
  const name = typeof written.name === 'string' ? written.name : `step-${fields.step ?? number}`;
  return { ...fields, name };
}

function duplicateNumbers(document: JsonDocument, steps: Step[]): Diagnostic[] {
  const firstUse = new Map<number, number>();
  return steps.flatMap(({ step }, position) => {
    const first = firstUse.get(step);
    if (first === undefined) {
      firstUse.set(step, position);
      return [];
    }
    const message = `Duplicate step number ${step}: the step at line ${document.place(['steps', first]).line} has it too.`;
    const fix = 'Give each step its own number, and name its stepN.md to match.';
    return [errorAt(document.place(['steps', position, 'step']), message, fix)];
  });
}
