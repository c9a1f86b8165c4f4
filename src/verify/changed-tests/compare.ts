import type { Inspection } from '../inspection.ts';
import { excerpts } from '../integrity/expectations.ts';
import type { JudgedTest } from '../integrity/judge-ledger.ts';
import { productChanges } from '../integrity/judge-red.ts';
import { type LedgerTest, mostRows } from '../integrity/ledger.ts';
import { OutOfTime } from '../mutation/suite.ts';
import type { TreeFiles } from '../tree-files.ts';
import { Comparison } from './comparison.ts';
import { deletedNames, deletedParameters, namesDeletedCode } from './deleted-code.ts';
import {
  canBeCompared,
  judgeChangedTests,
  type Mutant,
  type OldTest,
  type StepTest,
  valuesOnlyIn,
} from './judge.ts';

type Pair = { before?: LedgerTest; after?: LedgerTest };

/** Judges anew, by running them, the tests of the base that changed or vanished. */
export async function compareTests(
  inspection: Inspection,
  bySource: readonly JudgedTest[],
): Promise<{ judged: JudgedTest[]; outOfTime: boolean }> {
  if (inspection.config.tdd.mutation === 'off') return { judged: [...bySource], outOfTime: false };
  const [{ pairs, added }, { projects }, graph] = await Promise.all([
    inspection.matching(),
    inspection.baseFacts(),
    inspection.workspace.builtGraph(),
  ]);
  const product = new Set(productChanges(inspection.codeChanges, graph, projects));
  const hasVerdict = new Set(bySource.map(({ before }) => before));
  const edited = pairs.filter(
    ({ before, after }) => before.source?.exact !== after.source?.exact || hasVerdict.has(before),
  );
  // An old test can fail only if the product changed.
  const rearranged = edited.filter(
    ({ before }) => product.size > 0 && !hasVerdict.has(before) && mostRows(before) > 0,
  );
  const old = [...bySource.filter(canBeCompared).map((one) => ({ ...one, bySource: one })), ...rearranged];
  if (old.length === 0) return { judged: [...bySource], outOfTime: false };

  const deleted = await deletedNames(inspection, product);
  const files = await inspection.files();
  const baseTexts = await (
    await inspection.baseFiles()
  ).texts(old.flatMap(({ before: { source } }) => (source && !files.has(source.file) ? source.file : [])));
  const tests = (await withLines(inspection, old)).map(({ was, is, ...test }): OldTest => {
    // In a file that is gone, it may be a field or a helper that names the deleted code.
    const code = baseTexts.get(test.before.source?.file ?? '') ?? was.join(' ');
    return {
      ...test,
      outcome: graph.has(test.before.project) ? 'unknown' : 'did-not-compile',
      usesDeletedCode: namesDeletedCode(code, deleted),
      lostParameters: deletedParameters(test.before.source?.calls ?? [], deleted),
      values: valuesOnlyIn(was, is),
      reaches: new Set(),
      caught: new Set(),
      gone: new Set(),
    };
  });
  const fresh = [...added.map((after) => ({ after })), ...edited].filter(
    ({ after }) => after.source && mostRows(after) > 0,
  );
  const stepTests = (await withLines(inspection, fresh)).map(({ was, is, ...test }): StepTest => ({
    ...test,
    values: valuesOnlyIn(is, was),
  }));
  const mutants = await mutantsInTime(new Comparison(inspection, tests, stepTests, deleted));
  const others = bySource.filter((one) => !canBeCompared(one));
  // A comparison that was cut short proves nothing, except that code is gone.
  if (!mutants) for (const test of tests) if (test.outcome !== 'did-not-compile') test.outcome = 'unknown';
  return { judged: [...others, ...judgeChangedTests(tests, mutants ?? [], stepTests)], outOfTime: !mutants };
}

function mutantsInTime(comparison: Comparison): Promise<Mutant[] | undefined> {
  return comparison.run().catch((error: unknown) => {
    if (error instanceof OutOfTime) return undefined;
    throw error;
  });
}

async function withLines<T extends Pair>(
  inspection: Inspection,
  pairs: readonly T[],
): Promise<(T & { was: string[]; is: string[] })[]> {
  const read = async (files: Promise<TreeFiles>, side: keyof Pair): ReturnType<typeof excerpts> =>
    excerpts(
      await files,
      pairs.map((pair) => pair[side]?.source),
    );
  const [was, is] = await Promise.all([
    read(inspection.baseFiles(), 'before'),
    read(inspection.files(), 'after'),
  ]);
  return pairs.map((pair, index) => ({ ...pair, was: was[index]?.lines ?? [], is: is[index]?.lines ?? [] }));
}
