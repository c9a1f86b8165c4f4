import { fileName } from '../locations.ts';
import type { Disk, Policy } from '../policy.ts';

const NEEDS_NO_TEST = /(\.(g|g\.i|designer|generated)|(^|\/)(globalusings|usings|assemblyinfo)|tests?)\.cs$/i;
const IN_TEST_OR_OUTPUT_FOLDER = /(^|\/)(bin|obj|migrations|tests?|[^/]*\.\w*tests?)\//i;

/** The name of the test file that a source file lacks. A hint by names alone: verification has the last word. */
export function missingTestFile(path: string, { tests, places }: Policy, disk: Disk): string | undefined {
  if (!/^[^*?\uE000]+\.cs$/i.test(path) || NEEDS_NO_TEST.test(path) || IN_TEST_OR_OUTPUT_FOLDER.test(path))
    return undefined;
  if (tests.exempt.includes(path) || tests.folders.some((folder) => path.startsWith(`${folder}/`)))
    return undefined;
  if (tests.exemptPatterns.some((pattern) => new RegExp(pattern, 'i').test(path))) return undefined;
  const name = fileName(path).slice(0, -'.cs'.length);
  const wanted = [name.split('.')[0] ?? name, name].flatMap((stem) =>
    tests.names.map((pattern) => pattern.split('{name}').join(stem)),
  );
  const present = tests.folders.map((folder) => disk.fileNames(`${places.root}/${folder}`));
  return wanted.some((file) => present.some((names) => names.has(file))) ? undefined : wanted[0];
}
