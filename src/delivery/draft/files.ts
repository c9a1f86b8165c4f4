import { phaseIndexPath, stepFilePath } from '../../plan/layout.ts';
import { specPath } from '../../plan/plan-files.ts';
import { bulletList, fenced, prose } from '../../plan/prose.ts';
import { DRAFT_KEY } from '../../state/approval.ts';
import { formatJson } from '../../system/json.ts';
import { markdownCode } from '../../system/markdown.ts';
import { renderTemplate } from '../../system/package-files.ts';
import { normalizeTypedPath } from '../../system/paths.ts';
import { printable } from '../../system/text.ts';
import type { Draft, DraftStep } from './shape.ts';

/** What the files need besides the planner's reply. */
export interface DraftContext {
  phase: string;
  project: string;
  /** What the person asked for. */
  request: string;
  ticket?: { id: string; url?: string };
  /** The index's `$schema`, if the repository holds the schemas. */
  schema?: string;
}

/** A step as the index holds it. */
export type StepEntry = Record<string, unknown> & { name: string; permissions?: Record<string, unknown>[] };

/** The keys of a step that a draft decides. Any other is a person's. */
export const DRAFTED_STEP_KEYS = [
  'step',
  'name',
  'status',
  'depends_on',
  'owns',
  'context_files',
  'validation',
  'allow',
  'permissions',
];

/** Each file of the phase by its path. The index is last: until it is written, the folder is no phase. */
export function draftFiles(draft: Draft, context: DraftContext): Map<string, string> {
  const { phase } = context;
  return new Map([
    [specPath(phase), specText(draft, context)],
    ...draft.steps.map((step, number) => [stepFilePath(phase, number), stepText(step, number)] as const),
    [phaseIndexPath(phase), indexText(stepsWithSpec(draft, phase), context)],
  ]);
}

export function indexText(
  steps: readonly DraftStep[],
  { phase, project, schema, ticket }: DraftContext,
): string {
  return formatJson({
    $schema: schema,
    project,
    phase,
    ticket: ticket?.id,
    ticket_url: ticket?.url,
    [DRAFT_KEY]: { version: 1 },
    steps: stepEntries(steps),
  });
}

export function stepsWithSpec({ steps }: Draft, phase: string): DraftStep[] {
  return steps.map((step) => ({ ...step, contextFiles: [specPath(phase), ...step.contextFiles] }));
}

export function stepEntries(steps: readonly DraftStep[]): StepEntry[] {
  // Steps that each follow the one before need neither key, and `owns` could only cost them attempts.
  const isChain = steps.every(({ dependsOn }, step) => step === 0 || dependsOn.includes(step - 1));
  return steps.map(({ name, dependsOn, owns, contextFiles, validation, allow, permissions }, step) => ({
    step,
    name,
    status: 'pending',
    ...(!isChain && { depends_on: [...new Set(dependsOn)] }),
    ...(!isChain && owns.length > 0 && { owns: owns.map(normalizeTypedPath) }),
    context_files: [...new Set(contextFiles.map(normalizeTypedPath))],
    validation,
    ...(allow.length > 0 && {
      allow: allow.map(({ waiver, subject, reason }) => ({ waiver, ...(subject && { subject }), reason })),
    }),
    ...(permissions.length > 0 && {
      permissions: permissions.map(({ kind, value, reason }) => ({ [kind]: value, reason })),
    }),
  }));
}

function specText(draft: Draft, { phase, request }: DraftContext): string {
  const options = draft.options.map(
    ({ option, chosen, reason }) =>
      `**${chosen ? 'Chosen' : 'Not chosen'}:** ${prose(`${option.replace(/\.$/, '')}. ${reason}`)}`,
  );
  const criteria = draft.criteria.map(
    ({ text, step }, index) =>
      `AC${index + 1}: ${prose(text)}${step === null ? '' : ` (proved by step ${step})`}`,
  );
  return renderTemplate('roles/planner-spec.md', {
    phase: prose(phase),
    goal: prose(draft.goal),
    request: prose(request),
    scope: list(draft.scope),
    outOfScope: list(draft.outOfScope),
    options: bulletList(options),
    criteria: bulletList(criteria),
    risks: list(draft.risks),
    unknowns: list(draft.unknowns),
    stopConditions: list(draft.stopConditions),
  });
}

function stepText(step: DraftStep, number: number): string {
  return renderTemplate('roles/planner-step.md', {
    step: number,
    name: prose(step.name),
    goal: `${prose(step.goal)}\n\n${list(step.details, '')}`.trim(),
    relatedFiles: bulletList(step.relatedFiles.map(markdownCode)),
    constraints: list(step.constraints),
    // What a person approves must be what they can see.
    acceptance: fenced(printable(step.acceptance.join('\n')), step.shell === 'any' ? 'shell' : step.shell),
  });
}

function list(items: readonly string[], ifEmpty?: string): string {
  return bulletList(items.map(prose).filter(Boolean), ifEmpty);
}
