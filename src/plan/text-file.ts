import { errorAt, type Inspected, startOf } from '../config/diagnostics.ts';
import { inspectBytes, inspectText } from '../config/written-text.ts';
import { HarnessError } from '../system/errors.ts';
import { outsideProblem, RepositoryFiles } from './repository-files.ts';

/** A text file of the repository, with LF line ends and no BOM. Undefined if it is missing. */
export async function readTextFile(
  root: string,
  path: string,
  files = new RepositoryFiles(root),
): Promise<string | undefined> {
  const { value, diagnostics } = inspectTextFile(files, path);
  const [problem] = diagnostics;
  if (problem) throw new HarnessError('usage', problem.message, problem.fix);
  return value;
}

/** For `catch`, where a file of the plan that cannot be read is for `validate` and `execute` to explain. */
export function unlessUnreadable(error: unknown): undefined {
  if (error instanceof HarnessError) return undefined;
  throw error;
}

/** A missing file has no value and no diagnostics. */
export function inspectTextFile(files: RepositoryFiles, path: string): Inspected<string> {
  const outside = outsideProblem(path);
  if (outside) return refuseOutside(path, outside);
  const found = files.find(path);
  if (found === undefined) return { diagnostics: [] };
  if (files.destination(found) === undefined)
    return refuseOutside(path, 'leaves the repository through a link');

  const bytes = inspectBytes(files.root, found);
  if (!bytes.value) return { diagnostics: bytes.diagnostics };
  const { value, diagnostics } = inspectText(bytes.value, found);
  return { value: value?.text.replace(/\r\n?/g, '\n'), diagnostics };
}

function refuseOutside(path: string, cause: string): Inspected<never> {
  const fix = "Put the file in the repository, and give its path from the repository's root.";
  return { diagnostics: [errorAt(startOf(path), `${path} ${cause}.`, fix)] };
}
