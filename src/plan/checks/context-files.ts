import { errorAt, warningAt } from '../../config/diagnostics.ts';
import type { JsonDocument, JsonPath } from '../../config/json-document.ts';
import type { Diagnostic } from '../../system/errors.ts';
import type { RepositoryFiles } from '../repository-files.ts';
import { isSecretPath } from '../secret-paths.ts';
import { inspectTextFile } from '../text-file.ts';
import { checkLetterCase, entriesAt, pathProblem, writtenPath } from './paths.ts';

/** Neither is set for a file that is missing. */
interface FileLookup {
  problem?: { message: string; fix: string };
  /** The path as it is spelled on disk. */
  found?: string;
}

/** Checks the `context_files` of steps. Most steps name the same few documents, so each is read once. */
export class ContextFiles {
  readonly #verdicts = new Map<string, FileLookup>();

  constructor(private readonly files: RepositoryFiles) {}

  /** `earlierTexts` are the files of the unfinished steps before this one. */
  check(document: JsonDocument, position: number, earlierTexts: readonly string[]): Diagnostic[] {
    const entries = entriesAt(document, ['steps', position, 'context_files']);
    return entries.flatMap((at) => this.#checkEntry(document, at, earlierTexts));
  }

  #checkEntry(document: JsonDocument, at: JsonPath, earlierTexts: readonly string[]): Diagnostic[] {
    const path = writtenPath(document, at);
    if (path === undefined) return [];
    const verdict = this.#verdicts.get(path) ?? judge(this.files, path);
    this.#verdicts.set(path, verdict);
    const { problem, found } = verdict;
    if (problem) return [errorAt(document.place(at), problem.message, problem.fix)];
    if (found !== undefined) return checkLetterCase(document, at, path, found);

    const fix =
      'Correct the path. If an earlier step makes the file, name it under Related files in the step file instead.';
    if (!earlierTexts.some((earlier) => earlier.includes(path))) {
      return [errorAt(document.place(at), `The context file ${path} does not exist.`, fix)];
    }
    const message = `The context file ${path} does not exist yet. The run stops here unless an earlier step makes it.`;
    return [warningAt(document.place(at), message, fix)];
  }
}

function judge(files: RepositoryFiles, path: string): FileLookup {
  const problem = pathProblem(path);
  if (problem) return { problem };
  const found = files.find(path);
  if (isSecretPath(path) || isSecretPath(files.destination(found ?? path) ?? path)) {
    const message = `${path} holds secrets, and a context file is sent to the model.`;
    return { problem: { message, fix: 'Remove it from context_files.' } };
  }
  const { value: text, diagnostics } = inspectTextFile(files, path);
  return { problem: diagnostics[0], found: text === undefined ? undefined : found };
}
