import { warningAt } from '../../config/diagnostics.ts';
import { repositoryPath } from '../../config/fields.ts';
import { type JsonDocument, type JsonPath, valueAt } from '../../config/json-document.ts';
import type { Diagnostic } from '../../system/errors.ts';
import { windowsNameProblem } from '../../system/paths.ts';
import { plural } from '../../system/text.ts';
import { outsideProblem } from '../repository-files.ts';

const LONGEST_PATH = 4096;

/** The place of each entry, if a list is there. */
export function entriesAt(document: JsonDocument, list: JsonPath): JsonPath[] {
  const value = valueAt(document.value, list);
  return Array.isArray(value) ? value.map((_, position) => [...list, position]) : [];
}

/** The path at a place in a document, unless its schema or its syntax has been refused already. */
export function writtenPath(document: JsonDocument, at: JsonPath): string | undefined {
  const written = valueAt(document.value, at);
  if (typeof written !== 'string' || document.hasBrokenEscape(at)) return undefined;
  return repositoryPath.safeParse(written).data;
}

/** Why this cannot be the exact path of a file in the repository. */
export function pathProblem(path: string): { message: string; fix: string } | undefined {
  if (path.length > LONGEST_PATH) {
    return { message: `This path is longer than ${plural(LONGEST_PATH, 'character')}.`, fix: 'Correct it.' };
  }
  const outside = outsideProblem(path);
  if (outside) {
    return {
      message: `${path} ${outside}.`,
      fix: "Name a file in the repository, by its path from the repository's root.",
    };
  }
  if (/[*?]/.test(path)) return { message: `${path} is a glob.`, fix: 'Name each file by its exact path.' };
  const onWindows = path.split('/').map(windowsNameProblem).find(Boolean);
  if (onWindows && path !== '.')
    return { message: `Windows cannot store ${path}: ${onWindows}.`, fix: 'Use another name.' };
  return undefined;
}

export function checkLetterCase(
  document: JsonDocument,
  at: JsonPath,
  path: string,
  found: string,
): Diagnostic[] {
  if (path.normalize() === found.normalize()) return [];
  const message = `The letter case of ${path} differs from the name on disk, which matters on Linux.`;
  return [warningAt(document.place(at), message, `Write "${found}".`)];
}
