import type { Finding } from '../../journal/verification.ts';
import { sourceFile } from '../csharp/read-csharp.ts';
import { runHelper } from '../csharp/run-helper.ts';
import { withRole } from '../dotnet/graph.ts';
import type { Inspection } from '../inspection.ts';
import { isCSharp } from '../tree-files.ts';

/** The compiler's errors for a missing member that callers use without a name. Each names the member's type. */
const ERRORS_FOR_MISSING = {
  constructor: ['CS1729', 'CS7036'],
  conversion: ['CS0029', 'CS0030', 'CS0266', 'CS1503'],
  indexer: ['CS0021'],
  operator: ['CS0019', 'CS0023'],
};

/** The names of the types and members that the step took out of these files. */
export async function deletedNames(
  inspection: Inspection,
  product: ReadonlySet<string>,
): Promise<Set<string>> {
  const edits = (await inspection.sourceEdits()).filter(({ path }) => isCSharp(path) && product.has(path));
  if (edits.length === 0) return new Set();
  const records = withRole(await inspection.workspace.builtGraph(), 'product').flatMap((one) => one.records);
  const [before, after] = (['before', 'after'] as const).map((side) =>
    edits.map((edit) => {
      const record = records.find(({ sources }) => sources.includes(edit.path));
      return sourceFile(record, edit.path, edit[side] ?? '');
    }),
  );
  return new Set(await runHelper<string[]>('deleted', { before, after }));
}

export function namesDeletedCode(code: string, deleted: ReadonlySet<string>): boolean {
  return wordsOf(code).some((word) => deleted.has(word));
}

export function deletedParameters(calls: readonly string[], deleted: ReadonlySet<string>): string[] {
  return [...deleted].flatMap((name) => {
    const [, method = '', parameter = ''] = /^(.+)\((.+)\)$/.exec(name) ?? [];
    return calls.includes(method) ? parameter : [];
  });
}

export function isForDeletedMember({ code = '', message }: Finding, deleted: ReadonlySet<string>): boolean {
  // A method that gained a parameter gives CS7036 too, so there only the name before the bracket counts.
  const types = code === 'CS7036' ? wordsOf(message.split('(')[0] ?? '').slice(-1) : wordsOf(message);
  return Object.entries(ERRORS_FOR_MISSING).some(
    ([kind, codes]) => codes.includes(code) && types.some((type) => deleted.has(`${type} ${kind}`)),
  );
}

export const wordsOf = (text: string): string[] => text.split(/[^\p{L}\p{N}_]+/u);
