import { expect, test } from 'vitest';
import { canBeCompared, judgeChangedTests, valuesOnlyIn } from '../../../src/verify/changed-tests/judge.ts';
import { runHelper } from '../../../src/verify/csharp/run-helper.ts';
import { judgeOldTests } from '../../../src/verify/integrity/judge-ledger.ts';
import { declaredOnly } from '../../../src/verify/integrity/ledger.ts';
import { matchTests } from '../../../src/verify/integrity/match-tests.ts';
import { declaredTests } from '../../support/csharp.ts';

const fact = (name, body) => `[Fact] void ${name}() { ${body} }`;
const ONE = 'Assert.Equal(5, Fee(50));';
const SOURCES = {
  old: fact('A', `${ONE} Assert.Equal(0, Fee(0));`),
  'a new value': fact('A', 'Assert.Equal(6, Fee(50)); Assert.Equal(0, Fee(0));'),
  'a named argument': fact('A', 'Assert.Equal(5, Fee(total: 50)); Assert.Equal(0, Fee(0));'),
  'a looser assertion': fact('A', 'Assert.True(Fee(50) > 0); Assert.Equal(0, Fee(0));'),
  'one assertion less': fact('A', ONE),
  'another test': fact('B', 'var fee = Fee(50); Assert.Equal(6, fee); Assert.Equal(0, Fee(0));'),
  'a test of other input': fact('B', 'var fee = Fee(70); Assert.Equal(7, fee);'),
  'two halves': fact('A', ONE) + fact('B', 'Assert.Equal(0, Fee(0));'),
  nothing: '',
};

const ran = async (members) =>
  (await declaredTests(`class T { ${members} }`)).map((source) => ({
    ...declaredOnly('P', source),
    rows: { 'net8.0': { ran: source.rows.length || (source.method === 'FromClass' ? 2 : 1), skipped: 0 } },
  }));

const valuesOf = (text, other, test) => {
  const linesOf = (source) =>
    source
      .split(/(?=\[(?:Fact|Theory)\])/)
      .find((one) => one.includes(`void ${test.method}(`))
      ?.split(/(?<=[;{\]]) */);
  return valuesOnlyIn(linesOf(text), linesOf(other));
};

/** The old tests caught the first three of four mutants. `results` has a letter for each: caught, missed, not reached. */
async function verdicts(before, after, outcome, results, facts = {}) {
  const matching = matchTests(...(await Promise.all([ran(before), ran(after)])));
  const keys = ['body 0', 'body 1', 'line a', 'line b'];
  const mutants = results.split('').map((letter, index) => ({
    key: keys[index],
    member: 'Shop.Fee',
    isUnchanged: facts.isUnchanged,
    kind: index < 2 ? 'body' : 'mutant',
    result: { c: 'caught', m: 'missed', n: 'not-reached' }[letter],
  }));
  const known = {
    outcome,
    reaches: new Set(keys),
    caught: new Set(keys.slice(0, 3)),
    gone: new Set(),
    lostParameters: [],
    ...facts,
  };
  const tests = judgeOldTests(matching).map((bySource) => ({
    ...bySource,
    bySource,
    values: valuesOf(before, after, bySource.before),
    ...known,
  }));
  const stepTests = [...matching.pairs, ...matching.added.map((one) => ({ after: one }))].map((pair) => ({
    ...pair,
    values: valuesOf(after, before, pair.after),
  }));
  return judgeChangedTests(tests, mutants, stepTests).map(({ finding, kind = '' }) =>
    `${finding.severity} ${finding.code} ${kind}`.trim(),
  );
}

const CHANGED = 'note test-replaced behaviour-changed';
test.concurrent.for([
  ['passed', 'another test', 'ccc', 'note test-rewritten'],
  ['passed', 'two halves', 'ccc', 'note test-rewritten'],
  ['passed', 'one assertion less', 'ccc', 'warning assertions-changed edited'],
  ['passed', 'a looser assertion', 'ccc', 'warning assertions-changed edited'],
  ['passed', 'another test', 'ccmc', 'error test-vanished'],
  ['passed', 'one assertion less', 'ccn', 'error test-weakened edited'],
  ['passed', 'nothing', '', 'error test-vanished'],
  ['failed', 'a new value', 'ccc', CHANGED],
  ['failed', 'another test', 'ccc', CHANGED],
  ['failed', 'a new value', 'mcmc', CHANGED],
  ['failed', 'a new value', 'ccmm', 'error test-weakened edited'],
  ['failed', 'a new value', 'mmc', 'error test-weakened edited'],
  ['failed', 'a looser assertion', 'ccc', 'error test-weakened edited'],
  ['failed', 'one assertion less', 'ccc', 'error test-weakened edited'],
  ['failed', 'a looser assertion', '', 'error test-weakened edited'],
  ['failed', 'a test of other input', 'ccc', 'error test-vanished'],
  ['failed', 'nothing', 'ccc', 'error test-vanished'],
  ['did-not-compile', 'another test', 'ccc', 'note test-replaced edited'],
  ['did-not-compile', 'another test', 'nnn', 'error test-vanished'],
  ['did-not-compile', 'a named argument', 'ccmm', 'note test-replaced edited'],
  ['did-not-compile', 'a named argument', 'mmcc', 'error test-weakened edited'],
  ['did-not-compile', 'a new value', 'ccmm', 'error test-weakened edited'],
  ['unknown', 'another test', 'ccc', 'error test-vanished'],
  ['unknown', 'a new value', 'mmm', 'warning assertions-changed edited'],
])(
  'an old test that %s, with %s in its place and the mutants %j: %s',
  async ([outcome, after, results, verdict]) => {
    expect(await verdicts(SOURCES.old, SOURCES[after], outcome, results)).toEqual([verdict]);
  },
);

test.concurrent('code that the new behaviour no longer comes to is no loss', async () => {
  const reaches = new Set(['body 0', 'body 1']);
  expect(await verdicts(SOURCES.old, SOURCES['a new value'], 'failed', 'ccn', { reaches })).toEqual([
    CHANGED,
  ]);
  expect(await verdicts(SOURCES.old, SOURCES['a new value'], 'failed', 'ccn')).toEqual([
    'error test-weakened edited',
  ]);
});

test.concurrent('a test of deleted code may go only if it no longer compiles', async () => {
  const gone = (outcome) => verdicts(SOURCES.old, '', outcome, '', { usesDeletedCode: true });
  expect(await gone('did-not-compile')).toEqual(['note code-deleted code-deleted']);
  expect(await gone('failed')).toEqual(['error test-vanished']);
});

test.concurrent('where all the code was rewritten, a renamed test must still take over the input', async () => {
  const gone = new Set(['body 0', 'body 1', 'line a']);
  const renamed = (after, facts) => verdicts(SOURCES.old, SOURCES[after], 'failed', '', facts);
  expect(await renamed('another test', { gone })).toEqual([CHANGED]);
  expect(await renamed('a test of other input', { gone })).toEqual(['error test-vanished']);
  expect(await renamed('another test')).toEqual(['error test-vanished']);
  const looser = fact('B', 'Assert.NotNull(Fee(50, 5)); Assert.True(Fee(0, 0) >= 0); Log();');
  expect(await verdicts(SOURCES.old, looser, 'did-not-compile', '', { gone })).toEqual([
    'error test-vanished',
  ]);
});

test.concurrent.for([
  ['`_legacy && a > ` was negated', 'note code-deleted code-deleted'],
  ['`_legacy = legacy` was dropped', 'error test-vanished'],
  ['`a >= limit` was negated', 'error test-vanished'],
])('a test that caught %s, and whose method lost the parameter legacy: %s', async ([change, verdict]) => {
  const gone = new Set([`Shop.Fee ${change} 1`]);
  const facts = { gone, lostParameters: ['legacy'] };
  expect(await verdicts(SOURCES.old, '', 'did-not-compile', 'ccc', facts)).toEqual([verdict]);
});

test.concurrent('a mutant of unchanged code is no loss if the same input no longer shows it', async () => {
  const before = fact('A', 'Assert.Throws<Error>(() => Parse("a b"));');
  const parsing = (input, results, isUnchanged = true) =>
    verdicts(before, fact('A', `Assert.Equal("${input}", Parse("${input}"));`), 'failed', results, {
      isUnchanged,
    });
  const WEAKENED = ['error test-weakened edited'];
  expect(await parsing('a b', 'ccm')).toEqual([CHANGED]);
  expect(await parsing('ab', 'ccm')).toEqual(WEAKENED);
  expect(await parsing('a b', 'ccn')).toEqual(WEAKENED);
  expect(await parsing('a b', 'mmc')).toEqual(WEAKENED);
  expect(await parsing('a b', 'ccm', false)).toEqual(WEAKENED);
  const [exact, tolerant] = ['', ', 20.0'].map((more) => fact('A', `Assert.Equal(5.0, Fee(50)${more});`));
  expect(await verdicts(exact, tolerant, 'failed', 'ccm', { isUnchanged: true })).toEqual(WEAKENED);
});

test.concurrent.for([
  ['/orders/17', '/api/orders/17', CHANGED],
  ['/orders/17', '/api/orders/18', 'error test-vanished'],
  ['17', '/api/orders/17', 'error test-vanished'],
])('a failing test of "%s", replaced by one of "%s": %s', async ([was, is, verdict]) => {
  const before = fact('A', `Assert.True(Exists("${was}"));`);
  const after = fact('B', `var found = Exists("${is}"); Assert.True(found);`);
  expect(await verdicts(before, after, 'failed', 'ccc')).toEqual([verdict]);
});

const theory = (name, call, ...rows) =>
  `[Theory]${rows.map((row) => `[InlineData(${row})]`).join('')} void ${name}(int a) { Assert.True(${call}); }`;

test.concurrent('a test whose rows come from a class is taken over by as many rows that make its calls', async () => {
  const before = `[Theory][ClassData(typeof(Rows))] void FromClass(int a) { Assert.Equal("old", Name(a)); }`;
  const after = (...rows) =>
    `[Theory]${rows.map((row) => `[InlineData(${row})]`).join('')} void B(int a) { var name = Name(a); Assert.Equal("new", name); }`;
  expect(await verdicts(before, after(1, 2), 'failed', 'ccc')).toEqual([CHANGED]);
  expect(await verdicts(before, after(1), 'failed', 'ccc')).toEqual(['error test-vanished']);
});

test.concurrent('a row may move to another theory, and may not be dropped', async () => {
  const theories = (free, paid) => theory('A', 'IsFree(a)', ...free) + theory('B', 'Fee(a) > 0', ...paid);
  const before = theories([50, 80], [10]);
  expect(await verdicts(before, theories([80], [10, 50]), 'failed', 'ccc')).toEqual([CHANGED]);
  expect(await verdicts(before, theories([80], [10, 20]), 'failed', 'ccc')).toEqual([
    'error test-weakened edited',
  ]);
  expect(await verdicts(before, theories([80], [10]), 'passed', 'ccc')).toEqual(['error rows-lost edited']);
});

test.concurrent('each row of a new test stands for one test that failed', async () => {
  const before = fact('A', ONE) + fact('C', 'Assert.False(IsFree(50));');
  const merged = (...rows) =>
    verdicts(before, theory('B', 'IsFree(a) == Fee(a) < 9', ...rows), 'failed', 'ccc');
  expect(await merged(50)).toEqual([CHANGED, 'error test-vanished']);
  expect(await merged(50, 60)).toEqual([CHANGED, CHANGED]);
});

test.concurrent('a test that kept its assertions is judged only if its old version fails', async () => {
  const rearranged = (outcome, results) =>
    verdicts(SOURCES.old, SOURCES['a new value'], outcome, results, {
      bySource: undefined,
      usesDeletedCode: true,
    });
  expect(await rearranged('passed', 'mmm')).toEqual([]);
  expect(await rearranged('did-not-compile', 'mmm')).toEqual([]);
  expect(await rearranged('failed', 'ccc')).toEqual([CHANGED]);
  expect(await rearranged('failed', 'nnn')).toEqual(['error test-weakened edited']);
});

test.concurrent.for([
  fact('A', 'var fee = Fee(50); Assert.Equal(fee, fee);'),
  SOURCES.old.replace('Fact', 'Fact(Skip = "later")'),
])('no run can excuse %s', async (after) => {
  const [before, now] = await Promise.all([ran(SOURCES.old), declaredTests(`class T { ${after} }`)]);
  const rulings = judgeOldTests(
    matchTests(
      before,
      now.map((source) => ({
        ...declaredOnly('P', source),
        rows: { 'net8.0': { ran: Number(!source.skipped), skipped: Number(source.skipped) } },
      })),
    ),
  );
  expect(rulings.map(canBeCompared)).toEqual([false]);
});

test('deleted code is what is gone, and not what was renamed, moved or given other parameters', async () => {
  const before = `enum Kind { Old, Kept } record Row(int Id, string Note);
    class Legacy { public string Export(int a) => $"<{a + 1}>"; }
    class Tax { public int Of(int a) => a / 10 + Extra(a); }
    class Shop { public int Count { get; set; } int Half(int a) => a / 2; int Moved(int a) => a * 7; const int Limit = 5;
      int Round(int a) => a & 6; int Round(int a, bool up) => up ? a | 1 : a; int Pad(int a) => a << 1;
      public Shop(int a, bool old) { } int Cut(int a, int by) => a >> by; }`;
  const after = `enum Kind { Kept } record Row(int Id);
    class Duty { public int On(int a) => a / 10 + Extra(a); }
    class Shop { public int Size { get; set; } int Halve(int a) => a / 2; int Round(int a) => a & 6; int Pad(int a, int by) => a << by;
      public Shop(int a) { } int Cut(int a) => a >> 1; }
    class Other { int Moved(int a) => a * 8; }`;
  const files = (text) => [{ path: 'A.cs', text }];
  expect(await runHelper('deleted', { before: files(before), after: files(after) })).toEqual([
    'Old',
    'Note',
    'Legacy',
    'Export',
    'Limit',
    'Round',
    'Shop(old)',
    'Cut(by)',
  ]);
});
