import { byPosition, errorAt, isError, startOf } from '../config/diagnostics.ts';
import type { GitSettings } from '../config/git-settings.ts';
import type { Diagnostic } from '../system/errors.ts';
import { checkConfig } from './checks/config.ts';
import { ContextFiles } from './checks/context-files.ts';
import { checkPhaseCycles } from './checks/dependencies.ts';
import { checkPhase } from './checks/phase.ts';
import { checkTopIndex } from './checks/top-index.ts';
import { listPhases } from './find-phase.ts';
import { AGENTS_FILE, phaseIndexPath } from './layout.ts';
import { nameProblem, readGitSettings } from './names.ts';
import { readableIndex } from './phase-index.ts';
import { RepositoryFiles } from './repository-files.ts';
import { inspectTextFile } from './text-file.ts';

export interface Validation {
  phases: string[];
  errors: number;
  warnings: number;
  diagnostics: Diagnostic[];
}

/** Every problem of the config, the top index and all phases, or of one phase and what bears on it. */
export async function validatePlans(root: string, only?: string): Promise<Validation> {
  const files = new RepositoryFiles(root);
  const context = new ContextFiles(files);
  const all = await listPhases(root);
  const phases = only === undefined ? all : [only];
  const settings = readGitSettings(root);
  const diagnostics = inFileOrder([
    ...checkConfig(files),
    ...inspectTextFile(files, AGENTS_FILE).diagnostics,
    ...checkTopIndex(files, phases, only),
    ...checkPhaseCycles(root, all, phases),
    ...phases.flatMap((phase) => [
      ...checkPhase(files, context, phase),
      ...checkNames(root, settings, phase),
    ]),
  ]);
  const errors = diagnostics.filter(isError).length;
  return { phases, errors, warnings: diagnostics.length - errors, diagnostics };
}

/** A finished phase needs no names. */
function checkNames(root: string, settings: GitSettings, phase: string): Diagnostic[] {
  if (!nameProblem(settings, phase, undefined)) return [];
  const index = readableIndex(root, phase);
  const problem =
    index?.steps.some(({ status }) => status !== 'completed') && nameProblem(settings, phase, index.ticket);
  return problem ? [errorAt(startOf(phaseIndexPath(phase)), problem.message, problem.fix)] : [];
}

function inFileOrder(diagnostics: Diagnostic[]): Diagnostic[] {
  const order = new Map([...new Set(diagnostics.map(({ file }) => file))].map((file, rank) => [file, rank]));
  const rank = ({ file }: Diagnostic): number => order.get(file) ?? 0;
  return diagnostics.toSorted((a, b) => rank(a) - rank(b) || byPosition(a, b));
}
