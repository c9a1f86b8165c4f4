import { errorAt, startOf, warningAt } from '../../config/diagnostics.ts';
import { inspectJsonFile, isMissing, type JsonDocument, type JsonPath } from '../../config/json-document.ts';
import { inspectConfig, NO_CONFIG } from '../../config/load.ts';
import { CONFIG_FILE } from '../../config/schema.ts';
import type { Diagnostic } from '../../system/errors.ts';
import { hasWildcards } from '../../system/wildcards.ts';
import type { RepositoryFiles } from '../repository-files.ts';
import { checkLetterCase, entriesAt, pathProblem, writtenPath } from './paths.ts';

export function checkConfig(files: RepositoryFiles): Diagnostic[] {
  const json = inspectJsonFile(files.root, CONFIG_FILE);
  if (isMissing(json)) return [errorAt(startOf(CONFIG_FILE), NO_CONFIG.message, NO_CONFIG.fix)];
  const { diagnostics } = inspectConfig(json);
  const document = json.value;
  if (!document) return diagnostics;

  const entries = (...list: string[]): JsonPath[] => entriesAt(document, list);
  // The first step may create the target and the test projects, so these need not exist.
  const planned = [['target'], ...entries('testProjects')];
  const exempted = [...entries('tdd', 'exclude'), ...entries('exceptions')].map((at) => [...at, 'path']);
  return [
    ...diagnostics,
    ...planned.flatMap((at) => checkPath(files, document, at, false)),
    ...exempted.flatMap((at) => checkPath(files, document, at, true)),
  ];
}

function checkPath(
  files: RepositoryFiles,
  document: JsonDocument,
  at: JsonPath,
  isExemption: boolean,
): Diagnostic[] {
  const path = writtenPath(document, at);
  if (path === undefined) return [];
  const isGlob = at[0] === 'tdd' && hasWildcards(path);
  const problem = pathProblem(isGlob ? path.replace(/[*?]/g, '_') : path);
  if (problem) return [errorAt(document.place(at), problem.message, problem.fix)];
  if (isGlob) return [];
  const found = files.find(path);
  if (found !== undefined) return checkLetterCase(document, at, path, found);
  if (!isExemption) return [];
  const fix = 'Remove the entry, or correct its path.';
  return [warningAt(document.place(at), `This exemption is for ${path}, which does not exist.`, fix)];
}
