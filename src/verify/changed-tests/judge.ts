import { note, refusal } from '../findings.ts';
import { soundAssertions, type TestChange } from '../integrity/expectations.ts';
import { type JudgedTest, placeOf } from '../integrity/judge-ledger.ts';
import { type LedgerTest, mostRows, nameOf } from '../integrity/ledger.ts';
import { wordsOf } from './deleted-code.ts';

/** The base's version of a test that changed or vanished. */
export interface OldTest extends Omit<TestChange, 'kind'> {
  /** The verdict from the source alone. A test that kept its assertions and rows has none. */
  bySource?: JudgedTest;
  /** Against the step's code. `unknown` also when it does not pass against the base's. */
  outcome: 'passed' | 'failed' | 'did-not-compile' | 'unknown';
  /** It needs a type or a member that the step deleted. */
  usesDeletedCode: boolean;
  /** The parameters that the step took from the methods and constructors that it calls. */
  lostParameters: readonly string[];
  /** The literals in the lines that it lost. */
  values: ReadonlySet<string>;
  /** The mutants of the step's code that it came to. */
  reaches: ReadonlySet<string>;
  /** The mutants that it catches: of the step's code if it passes there, and else of the base's. */
  caught: ReadonlySet<string>;
  /** Those of them whose code the step deleted or rewrote. */
  gone: ReadonlySet<string>;
}

/** A test that the step added or changed. */
export interface StepTest {
  before?: LedgerTest;
  after: LedgerTest;
  /** The literals in the lines that it gained. */
  values: ReadonlySet<string>;
}

/** A mutant of the step's code, and what the step's tests do about it. */
export interface Mutant {
  /** The same for the same mutant of the base's code. */
  key: string;
  member: string;
  /** The step left the member as it was. */
  isUnchanged: boolean;
  /** A `line` is only a probe, which a test catches by running it. */
  kind: 'body' | 'mutant' | 'line';
  file: string;
  line: number;
  change: string;
  result: 'caught' | 'missed' | 'not-reached';
}

const MOST = 0.75;
/** As helper/Mutation/LineMutants.cs words the mutant of a condition. */
const CONDITION = /`([^`]*)` (was negated|became true|became false)/;
const RESTORE = 'Restore what it checked, or add a test that notices this.';
const FIX_OR_ASSERT =
  'Fix the code. If the step does change this behaviour, keep the same input and assert the new result as exactly.';

/** No run can excuse a test that is skipped, is kept from running, or was made unable to fail. */
export const canBeCompared = ({ before, after, finding }: JudgedTest): boolean =>
  before.source !== undefined &&
  (!after || finding.code === 'rows-lost' || finding.code === 'assertions-changed');

export const isDeleted = ({ outcome, usesDeletedCode }: OldTest): boolean =>
  outcome === 'did-not-compile' && usesDeletedCode;

/** A test that kept its assertions, and was only rearranged, matters only if its old version now fails. */
export const needsMutants = (test: OldTest): boolean =>
  test.bySource ? test.outcome !== 'unknown' && !isDeleted(test) : test.outcome === 'failed';

/** Judges each test by what it does. Where that says nothing, the verdict from its source stands. */
export function judgeChangedTests(
  tests: readonly OldTest[],
  tried: readonly Mutant[],
  stepTests: readonly StepTest[],
): JudgedTest[] {
  const room = new Map(stepTests.map((one) => [one, checksIn(one.after) - checksIn(one.before)]));
  const withSameInput = tests.filter(
    (old) => old.outcome === 'failed' && keepsItsInput(old, room) && !gainsLiterals(old, stepTests),
  );
  const mutants = tried.filter((mutant) => !lostItsEffect(mutant, tests, withSameInput));
  return tests.flatMap((old): JudgedTest | [] => {
    const { before, after, bySource } = old;
    const judge = old.outcome === 'passed' ? judgeRewrite : judgeNewExpectation;
    const judged = needsMutants(old) ? judge(old, mutants, room) : undefined;
    if (bySource && (isDeleted(old) || (!judged && testedDeletedOption(old, tests)))) {
      const message = `${nameOf(before)} used code that the step deleted.`;
      return { before, after, finding: note('code-deleted', message, placeFor(old)), kind: 'code-deleted' };
    }
    return judged ?? bySource ?? [];
  });
}

/** A new literal may be a tolerance. */
function gainsLiterals({ after, values }: OldTest, stepTests: readonly StepTest[]): boolean {
  return stepTests.some((test) => test.after === after && [...test.values].some((one) => !values.has(one)));
}

/** A change around unchanged code can leave a small mutant of it with no effect on the input that showed it. */
function lostItsEffect(
  mutant: Mutant,
  tests: readonly OldTest[],
  withSameInput: readonly OldTest[],
): boolean {
  const hadCaught = ({ caught }: OldTest): boolean => caught.has(mutant.key);
  if (mutant.kind !== 'mutant' || !mutant.isUnchanged || mutant.result !== 'missed') return false;
  const isStillCaught = tests.some((old) => old.outcome === 'passed' && hadCaught(old));
  return !isStillCaught && withSameInput.some((old) => old.values.size > 0 && hadCaught(old));
}

/**
 * Without a parameter, no test of that member compiles. One may go with it if the parameter chose between
 * branches, and it checked code that is gone: most of what it caught, or a mutant that no remaining test had caught.
 */
function testedDeletedOption(old: OldTest, tests: readonly OldTest[]): boolean {
  if (old.after || old.outcome !== 'did-not-compile') return false;
  const gone = [...old.gone];
  // A field or a property is named after the parameter that fills it.
  const options = old.lostParameters.map((name) => name.toLowerCase());
  const isOption = (word: string): boolean => options.includes(word.toLowerCase().replace(/^_/, ''));
  const isOnlyItsOwn = (key: string): boolean => !tests.some(({ after, caught }) => after && caught.has(key));
  return (
    gone.some((key) => wordsOf(CONDITION.exec(key)?.[1] ?? '').some(isOption)) &&
    (gone.length > old.caught.size * MOST || gone.some(isOnlyItsOwn))
  );
}

/** For each of the step's tests, how many old results it can still stand for. */
type Room = Map<StepTest, number>;

function judgeRewrite(old: OldTest, mutants: readonly Mutant[], room: Room): JudgedTest | undefined {
  const { before, after } = old;
  const caught = mutants.filter(({ key }) => old.caught.has(key));
  const missed = caught.find(({ result }) => result !== 'caught');
  if (missed) return catchesLess(old, missed);
  // The mutants are too few to show that a row, an assertion or its precision was of no use.
  const isShortened = after && (onlyDropped(old) || (lostRows(old) > 0 && hasSameBody(old)));
  if (caught.every(({ kind }) => kind === 'line') || (after && isLooser(after, before))) return undefined;
  if (isShortened && !takeSuccessor(old, room)) return undefined;
  const message = `${nameOf(before)} was rewritten: it still passes, and the step's tests catch all that it caught.`;
  return { before, after, finding: note('test-rewritten', message, placeFor(old)) };
}

/** To drop what fails is no new expectation, nor is to ask for less. */
function judgeNewExpectation(old: OldTest, mutants: readonly Mutant[], room: Room): JudgedTest | undefined {
  const { before, outcome } = old;
  const comparable = mutants.filter(({ key }) => old.caught.has(key));
  // The same test can miss a small mutant of changed code that it caught in the old code.
  const isOnlyAdapted = outcome === 'did-not-compile' && keepsItsInput(old, room);
  const counted = isOnlyAdapted ? comparable.filter(({ kind }) => kind === 'body') : comparable;
  const missed = counted.find((mutant) => isCheckedLess(mutant, old, mutants));
  if (missed) return catchesLess(old, missed);
  const needsSuccessor = !old.after || onlyDropped(old) || lostRows(old) > 0;
  const after = needsSuccessor ? takeSuccessor(old, room) : old.after;
  if (outcome === 'failed' && (!after || isLooser(after, before))) {
    const how = after ? 'a looser assertion took the place of an exact one' : 'no test took over its input';
    const cause = `The base's ${nameOf(before)} fails against the step's code, and ${how}.`;
    return refused(old, cause, FIX_OR_ASSERT);
  }
  // Where all the code is new, the coverage check asks that its tests notice a fault in it.
  const isAllNew = old.gone.size > 0 && comparable.length === 0 && !!after && !isLooser(after, before);
  if (!after || !(isAllNew || comparable.some(({ result }) => result === 'caught'))) return undefined;
  const [kind, what] =
    outcome === 'failed' ? (['behaviour-changed', 'passes'] as const) : (['edited', 'compiles'] as const);
  const checks = isAllNew ? 'checks the code that took its place' : 'checks the same code as closely';
  const message = `The base's ${nameOf(before)} no longer ${what}, and ${nameOf(after)} ${checks}.`;
  return { before, after, finding: note('test-replaced', message, placeOf(after)), kind };
}

/** It keeps all its literals and the number of its checks, as when it only follows a new signature. */
function keepsItsInput({ before, after, values }: OldTest, room: Room): boolean {
  const now = [...room.keys()].find((test) => test.after === after);
  if (!now || isLooser(now.after, before)) return false;
  return checksIn(after) >= checksIn(before) && [...values].every((value) => now.values.has(value));
}

/**
 * Another expected value catches other mutants: a test that expects 0 cannot tell a body that returns 0. So
 * where the behaviour changed, it is their number in each member that must not fall.
 */
function isCheckedLess(mutant: Mutant, old: OldTest, mutants: readonly Mutant[]): boolean {
  if (mutant.result === 'caught') return false;
  const isLeftBehind = old.outcome === 'failed' ? !old.reaches.has(mutant.key) : !!old.after;
  if (mutant.result === 'not-reached' && isLeftBehind) return false;
  const alike = mutants.filter(({ member, kind }) => member === mutant.member && kind === mutant.kind);
  const needed = mutant.kind === 'body' ? 1 : alike.filter(({ key }) => old.caught.has(key)).length;
  return alike.filter(({ result }) => result === 'caught').length < needed;
}

/**
 * The test that took over from an old one. Any new test of a member catches most of its mutants, so that alone
 * would excuse deleting a test that fails: half of the old test's literals must turn up in the new lines too.
 */
function takeSuccessor(old: OldTest, room: Room): LedgerTest | undefined {
  // Rows from a class or a member are the test's inputs, and are not among its literals.
  const hasRowsElsewhere = old.before.source?.rows.length === 0 && mostRows(old.before) > 1;
  const values = hasRowsElsewhere ? [] : [...old.values];
  const likeness = ({ values: own, after }: StepTest): number =>
    values.length > 0
      ? values.filter((value) => isAmong(own, value)).length
      : (old.before.source?.calls.filter((call) => after.source?.calls.includes(call)).length ?? 0);
  const alike = [...room]
    .filter(([test, left]) => left > 0 && likeness(test) > 0)
    .sort(([a], [b]) => likeness(b) - likeness(a));
  const kept = values.filter((value) => alike.some(([test]) => isAmong(test.values, value)));
  let needed = Math.max(1, lostRows(old));
  if (kept.length * 2 < values.length || alike.reduce((sum, [, left]) => sum + left, 0) < needed)
    return undefined;
  for (const [test, left] of alike) {
    room.set(test, Math.max(0, left - needed));
    needed = Math.max(0, needed - left);
  }
  return alike[0]?.[0].after;
}

/** A long string may have grown, as when "/orders/17" becomes "/api/orders/17". */
function isAmong(values: ReadonlySet<string>, value: string): boolean {
  const text = /^"(.{8,})"$/.exec(value)?.[1];
  return values.has(value) || (text !== undefined && [...values].some((other) => other.includes(text)));
}

function catchesLess(old: OldTest, { member, file, line, kind, change }: Mutant): JudgedTest {
  const loss = {
    body: `it failed when the body was made to ${change}`,
    mutant: `it failed when ${change}`,
    line: 'it ran this code',
  }[kind];
  const cause = `${nameOf(old.before)} was ${old.after ? 'weakened' : 'removed'}. In ${member} (${file}:${line}) ${loss}, and no new or changed test does.`;
  return refused(old, cause, old.outcome === 'failed' ? FIX_OR_ASSERT : RESTORE);
}

function refused(old: OldTest, cause: string, remedy: string): JudgedTest {
  const { before, after } = old;
  const finding = refusal(after ? 'test-weakened' : 'test-vanished', cause, remedy, placeFor(old));
  // Under a waiver, a person is still shown what changed.
  return { before, after, finding, kind: after && 'edited' };
}

const placeFor = ({ before, after }: OldTest): ReturnType<typeof placeOf> =>
  placeOf(after ?? before, after !== undefined);

const checksIn = (test?: LedgerTest): number =>
  test?.source ? mostRows(test) * Math.max(1, soundAssertions(test.source).length) : 0;

const lostRows = ({ before, after }: OldTest): number => mostRows(before) - (after ? mostRows(after) : 0);

const hasSameBody = ({ before, after }: OldTest): boolean => before.source?.shape === after?.source?.shape;

function onlyDropped({ before, after }: OldTest): boolean {
  if (!before.source || !after?.source) return false;
  const [had, has] = [soundAssertions(before.source), soundAssertions(after.source)];
  return has.length < had.length && has.every((hash) => had.includes(hash));
}

function isLooser(after: LedgerTest, before: LedgerTest): boolean {
  const count = ({ source }: LedgerTest, precision: 'exact' | 'loose'): number =>
    source?.assertions.filter((one) => !one.flaw && one.precision === precision).length ?? 0;
  return count(after, 'exact') < count(before, 'exact') && count(after, 'loose') > count(before, 'loose');
}

/** The strings and numbers in the lines that `others` lacks. */
export function valuesOnlyIn(lines: readonly string[] = [], others: readonly string[] = []): Set<string> {
  const code = lines.filter((line) => !others.includes(line) && !line.startsWith('//'));
  return new Set(code.flatMap((line) => line.match(/"[^"]*"|-?\b\d+(\.\d+)?/g) ?? []));
}
