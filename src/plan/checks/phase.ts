import { errorAt, positionsIn, startOf, warningAt } from '../../config/diagnostics.ts';
import type { JsonDocument } from '../../config/json-document.ts';
import type { Diagnostic } from '../../system/errors.ts';
import { shellFor, usesWindowsPowerShell } from '../../system/shell.ts';
import { type AcceptanceBlock, findAcceptance } from '../acceptance.ts';
import { asArgument } from '../command-line.ts';
import { phaseIndexPath, stepFilePath } from '../layout.ts';
import { inspectPhaseFile, inspectPhaseIndex, isCompleted } from '../phase-index.ts';
import { phaseNameProblem } from '../phase-name.ts';
import type { RepositoryFiles } from '../repository-files.ts';
import { inspectTextFile } from '../text-file.ts';
import type { ContextFiles } from './context-files.ts';
import { checkDependencies, checkStepGraph } from './dependencies.ts';

/** What templates/step.md holds where a person must write. */
const PLACEHOLDER = /^[ \t>*-]*TODO\(harness\)/m;
// Strings and comments are matched too, so that an operator inside one is passed over.
const NEWER_OPERATOR = /'[^']*'|"(?:[^"`]|`[^])*"|<#[^]*?(?:#>|$)|(?<!\S)#.*|(&&|\|\||(?<=\s)\?\?=?(?=\s))/g;

/** Completed steps are history: nothing is asked of their files. */
export function checkPhase(files: RepositoryFiles, context: ContextFiles, phase: string): Diagnostic[] {
  const json = inspectPhaseFile(files.root, phase);
  const { value: index, diagnostics } = inspectPhaseIndex(json);
  const document = json.value;
  if (!document || !index) return diagnostics;
  if (index.steps.length === 0) {
    const fix = `Add one with \`harness new ${asArgument(phase)} <step-name>\`.`;
    return [...diagnostics, warningAt(document.place(['steps']), `The phase ${phase} has no steps.`, fix)];
  }
  if (index.steps.every(isCompleted)) return diagnostics;

  const earlierTexts: string[] = [];
  const ofSteps = index.steps.flatMap(({ step, status }, position) => {
    if (status === 'completed') return [];
    const ofContext = context.check(document, position, earlierTexts);
    const path = stepFilePath(phase, step);
    const { value: text, diagnostics: unreadable } = inspectTextFile(files, path);
    if (unreadable.length > 0) return [...ofContext, ...unreadable];
    if (text === undefined) return [...ofContext, missingStepFile(document, position, path)];
    earlierTexts.push(text);
    return [...ofContext, ...checkStepText(path, text)];
  });
  return [
    ...checkName(phase),
    ...diagnostics,
    ...checkDependencies(files, document, []),
    ...checkStepGraph(document, index.steps),
    ...ofSteps,
  ];
}

function checkName(phase: string): Diagnostic[] {
  const problem = phaseNameProblem(phase);
  if (!problem) return [];
  const fix = 'Rename the folder, and its entry in phases/index.json, to a name like "add-parser".';
  return [errorAt(startOf(phaseIndexPath(phase)), `"${phase}" cannot name a phase. ${problem}.`, fix)];
}

function missingStepFile(document: JsonDocument, position: number, path: string): Diagnostic {
  const fix = 'Write that file, or give the step the number of its file.';
  return errorAt(document.place(['steps', position]), `This step has no step file: ${path} is missing.`, fix);
}

function checkStepText(file: string, text: string): Diagnostic[] {
  if (text.trim() === '')
    return [errorAt(startOf(file), 'The step file is empty.', 'Say what the step must achieve.')];
  const placeholder = PLACEHOLDER.exec(text);
  if (placeholder) {
    const place = { file, ...positionsIn(text)(placeholder.index) };
    const fix = 'Replace the TODO(harness) line with what the step must achieve.';
    return [errorAt(place, 'This step is still the unfilled template.', fix)];
  }
  const acceptance = findAcceptance(text);
  if (acceptance) return checkShell(file, text, acceptance);
  const fix = 'Add a heading "## Acceptance Criteria" with a fenced block of the commands that must pass.';
  return [warningAt(startOf(file), 'This step has no Acceptance Criteria.', fix)];
}

/** Warns of Acceptance Criteria that the shell which will run them on this machine cannot parse. */
function checkShell(file: string, text: string, { shell, script }: AcceptanceBlock): Diagnostic[] {
  if (!usesWindowsPowerShell() || shellFor(shell) !== 'powershell') return [];
  const match = [...script.matchAll(NEWER_OPERATOR)].find(([, operator]) => operator);
  if (!match) return [];
  const line = script.slice(script.lastIndexOf('\n', match.index) + 1).split('\n', 1)[0] ?? '';
  return [
    warningAt(
      { file, ...positionsIn(text)(Math.max(0, text.lastIndexOf(line))) },
      `On this machine the Acceptance Criteria run in Windows PowerShell 5.1, which cannot parse ${match[0]}.`,
      'Put each command on a line of its own, since the first that fails ends the script. Or install PowerShell 7.',
    ),
  ];
}
