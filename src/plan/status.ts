import { type Inspected, isError } from '../config/diagnostics.ts';
import { type JsonDocument, valueAt } from '../config/json-document.ts';
import type { Diagnostic } from '../system/errors.ts';
import { listPhases } from './find-phase.ts';
import {
  inspectPhaseFile,
  inspectPhaseIndex,
  isCompleted,
  type Step,
  type StepStatus,
} from './phase-index.ts';
import { foldName } from './phase-name.ts';
import { inspectTopIndex } from './top-index.ts';

export interface PlanStatus {
  phases: IndexedPhase[];
  /** Listed in the top index, with no folder yet. */
  planned: string[];
  /** Why an index could not be read. */
  diagnostics: Diagnostic[];
}

/** What its index says of a phase. */
export interface IndexedPhase {
  phase: string;
  /** That of the first step that is not completed. `skipped` is a person's mark in the top index. */
  status: StepStatus | 'skipped' | 'invalid';
  steps: Step[];
  /** A model drafted it, so it needs approval. */
  isDraft?: boolean;
  errors: Diagnostic[];
}

/** Every phase, or one, as the indexes in the work tree have it. */
export async function readPlanStatus(root: string, only?: string): Promise<PlanStatus> {
  const names = only === undefined ? await listPhases(root) : [only];
  const top = inspectTopIndex(root);
  const listed = top.value?.entries ?? [];
  const skipped = new Set(
    listed.filter(({ status }) => status?.toLowerCase() === 'skipped').map(({ name = '' }) => foldName(name)),
  );
  const phases = names.map((name) =>
    statusInIndex(name, inspectPhaseFile(root, name), skipped.has(foldName(name))),
  );
  const folders = new Set(names.map(foldName));
  const others = only === undefined ? listed : [];
  const topErrors = [top, ...others].flatMap(({ diagnostics }) => diagnostics.filter(isError));
  return {
    phases,
    planned: others.flatMap(({ name }) => (name === undefined || folders.has(foldName(name)) ? [] : name)),
    diagnostics: [...topErrors, ...phases.flatMap(({ errors }) => errors)],
  };
}

export function countCompleted(steps: readonly Step[]): number {
  return steps.filter(isCompleted).length;
}

/** Why a step failed or is blocked. A field that an earlier outcome left behind says nothing. */
export function reasonOf(step: Step): string | undefined {
  if (step.status === 'error') return step.error_message;
  return step.status === 'blocked' ? step.blocked_reason : undefined;
}

export function statusInIndex(phase: string, json: Inspected<JsonDocument>, isSkipped = false): IndexedPhase {
  const { value: index, diagnostics } = inspectPhaseIndex(json);
  const errors = diagnostics.filter(isError);
  if (!index || errors.length > 0) return { phase, status: 'invalid', steps: [], errors };
  const { steps } = index;
  const current = steps.find(({ status }) => status !== 'completed');
  if (!current && steps.length > 0) return { phase, status: 'completed', steps, errors };
  const isDraft = valueAt(json.value?.value, ['draft']) !== undefined;
  return { phase, status: isSkipped ? 'skipped' : (current?.status ?? 'pending'), steps, isDraft, errors };
}
