import { afterAll, expect, test } from 'vitest';
import {
  fact,
  MONEY,
  MONEY_TESTS,
  PRODUCT,
  productClass,
  projectFile,
  testClass,
  TESTS as TEST_PROJECT,
} from '../../support/solution.ts';
import {
  endCompiler,
  expectPass,
  findingsOf,
  ledgerRepository,
  verifyStep,
} from '../../support/verification.ts';

afterAll(endCompiler);

const LEGACY = 'src/Ledger/Legacy.cs';
const LEGACY_TESTS = 'tests/Ledger.Tests/LegacyTests.cs';
const MEMBERS = {
  add: 'public static int Add(int a, int b) => a + b;',
  limit: 'public static int Limit() => 9;',
  negate: 'public static int Negate(int a) => a * -1;',
  clamp: 'public static int Clamp(int a) { if (a < 0) return 0; return a > 9 ? 9 : a; }',
  fee: 'public static int Fee(int total) => total / 10 + 2;',
  half: 'public static int Half(int a) => a / 2 + a % 2;',
  shipping: 'public static int Shipping(int total) => total >= 50 ? 0 : 5;',
  sign: 'public static int Sign(int a) { if (a < 0) return -1; return a == 0 ? 0 : 1; }',
  twice: 'public static int Twice(int a) => a * 2;',
};
const TESTS = {
  adds:
    fact('Adds', 'Assert.Equal(5, Money.Add(2, 3));') +
    fact('AddsDebt', 'Assert.True(Money.Add(2, -5) == -3);'),
  limits: fact('HasLimit', 'Assert.Equal(9, Money.Limit());'),
  negates: fact('Negates', 'Assert.Equal(-2, Money.Negate(2));'),
  clamps: fact(
    'Clamps',
    'Assert.Equal(9, Money.Clamp(12)); Assert.Equal(0, Money.Clamp(-3)); Assert.Equal(4, Money.Clamp(4));',
  ),
  charges: fact('Charges', 'Assert.Equal(12, Money.Fee(100));'),
  halves: fact('Halves', 'Assert.Equal(3, Money.Half(5));'),
  ships: fact('Shipping_is_free_from_50', 'Assert.Equal(0, Money.Shipping(50));'),
  signs: fact('SignOfDebt', 'Assert.Equal(-1, Money.Sign(-8));'),
  doubles: fact('Doubles', 'var result = Money.Twice(4);\nAssert.Equal(8, result);'),
};
const code = (members, tests) => ({
  [MONEY]: productClass('Money', Object.values({ ...MEMBERS, ...members })),
  [MONEY_TESTS]: testClass('MoneyTests', Object.values({ ...TESTS, ...tests })),
});
const repositoryWith = (tdd) =>
  ledgerRepository(
    {
      ...code(),
      [LEGACY]:
        'namespace Ledger; public class Legacy { public string Export(int a) => $"<{Money.Add(a, 1)}>"; }',
      [LEGACY_TESTS]: testClass('LegacyTests', [
        'readonly Func<int, string> write = new Legacy().Export;',
        fact('Exports', 'Assert.Equal("<2>", write(1));'),
      ]),
    },
    { tdd: { mutation: 'require', pairing: 'covered', ...tdd } },
  );
const verdicts = ({ checks }) =>
  checks
    .find(({ id }) => id === 'ledger')
    .findings.map(({ severity, code: kind, subject }) => `${severity} ${kind} ${subject.split('.').at(-1)}`)
    .sort();

test('a merge, new expectations, deleted code, documentation and an obsolete API pass with no waiver', async () => {
  const repository = repositoryWith({ red: 'require' });
  repository.write({
    ...code(
      {
        fee: MEMBERS.fee.replace('+ 2', '+ 3'),
        half: '',
        shipping: MEMBERS.shipping.replace('50', '75'),
        twice: `[Obsolete("Use Add")] ${MEMBERS.twice}`,
      },
      {
        adds: '[Theory, InlineData(2, 3, 5), InlineData(2, -5, -3)] public void Sums(int a, int b, int sum) => Assert.Equal(sum, Money.Add(a, b));',
        charges: fact('ChargesMore', 'var fee = Money.Fee(100);\nAssert.Equal(13, fee);'),
        halves: '',
        limits: '[Theory, InlineData(9)] public void Stops(int most) => Assert.Equal(most, Money.Limit());',
        ships: TESTS.ships.replaceAll('50', '75'),
        doubles: `#pragma warning disable CS0618\n${TESTS.doubles}\n#pragma warning restore CS0618`,
      },
    ),
    [PRODUCT]: projectFile({ properties: { GenerateDocumentationFile: 'true', NoWarn: '$(NoWarn);1591' } }),
    [LEGACY]: null,
    [LEGACY_TESTS]: null,
  });
  const verification = await verifyStep(repository);
  expect(verdicts(verification)).toEqual([
    'note code-deleted Exports',
    'note code-deleted Halves',
    'note test-replaced ChargesMore',
    'note test-replaced Shipping_is_free_from_75',
    'note test-rewritten Adds',
    'note test-rewritten AddsDebt',
    'note test-rewritten HasLimit',
  ]);
  expectPass(verification);
  expect(verification.changedExpectations).toMatchObject([
    { kind: 'code-deleted', after: '' },
    {
      kind: 'behaviour-changed',
      before: expect.stringContaining('Equal(12'),
      after: expect.stringContaining('Equal(13'),
    },
    { kind: 'code-deleted', after: '' },
    { kind: 'behaviour-changed', was: 'Ledger.Tests.MoneyTests.Shipping_is_free_from_50' },
  ]);
  // The same copy then serves the proof of red.
  expect(verification.red).toEqual([
    { test: 'Ledger.Tests.MoneyTests.ChargesMore', before: 'failed' },
    { test: 'Ledger.Tests.MoneyTests.Stops', before: 'passed' },
    { test: 'Ledger.Tests.MoneyTests.Sums', before: 'passed' },
    { test: 'Ledger.Tests.MoneyTests.Shipping_is_free_from_75', before: 'passed' },
  ]);
});

test('tests that are weakened, removed, or dropped after a rename are refused, and a new expectation waits', async () => {
  const repository = repositoryWith({ red: 'off', changedExpectations: 'approve' });
  repository.write(
    code(
      {
        negate: MEMBERS.negate.replace('-1', '1'),
        half: MEMBERS.half.replace('Half', 'Halve'),
        fee: MEMBERS.fee.replace('+ 2', '+ 3'),
        sign: 'public static int Sign(int a) => a == 0 ? 0 : 1;',
        twice: MEMBERS.twice.replace('2', '3'),
        shipping: MEMBERS.shipping.replace('50', '75'),
      },
      {
        signs: fact(
          'SignOfCredit',
          'var sign = Money.Sign(3);\nAssert.True(sign == 1 && Money.Sign(0) == 0);',
        ),
        doubles: TESTS.doubles.replace('Money.Twice(4)', 'Math.Abs(4) * 2'),
        ships: fact('Shipping_is_free_from_75', 'Assert.Equal(0, Money.Shipping(200));'),
        negates: fact('Negates', 'Assert.NotEqual(0, Money.Negate(2));'),
        clamps: fact('Clamps', 'Assert.Equal(4, Money.Clamp(4));'),
        charges: TESTS.charges.replace('12', '13'),
        halves: '',
      },
    ),
  );
  const verification = await verifyStep(repository);
  expect(verdicts(verification)).toContain('error expectation-changed Charges');
  expect(verdicts(verification).filter((one) => !one.includes('expectation-changed'))).toEqual([
    'error test-vanished Halves',
    'error test-vanished SignOfDebt',
    'error test-weakened Clamps',
    'error test-weakened Doubles',
    'error test-weakened Negates',
    'error test-weakened Shipping_is_free_from_75',
    'note test-replaced Charges',
  ]);
  const messages = findingsOf(verification, 'error').map(({ message }) => message);
  expect(messages.join('\n')).toMatch(/Clamps was weakened\. In Money\.Clamp \(src\/Ledger\/Money\.cs:\d+\)/);
  expect(verification.requests).toBeUndefined();
});

test('the tests of a deleted constructor, conversion, indexer or operator may go with it, and no others', async () => {
  const nameless = {
    Builds: ['public Bag(int a, int b) => Size = a + b;', 'Assert.Equal(3, new Bag(1, 2).Size);'],
    BuildsFromOne: ['public Bag(int a) => Size = a * 3;', 'Assert.Equal(3, new Bag(1).Size);'],
    Converts: [
      'public static explicit operator Bag(int a) => new() { Size = a };',
      'Assert.Equal(2, ((Bag)2).Size);',
    ],
    Indexes: ['public int this[int a] => Size + a;', 'Assert.Equal(4, new Bag()[4]);'],
    Joins: [
      'public static Bag operator +(Bag a, Bag b) => new() { Size = a.Size + b.Size };',
      'Assert.Equal(0, (new Bag() + new Bag()).Size);',
    ],
  };
  const files = (members, tests, usings = '') => ({
    'src/Ledger/Bag.cs': `namespace Ledger;
      public class Bag { public Bag() { } public Bag(int a, int b, int c) { } public int Size { get; init; }\n${members.join('\n')} }`,
    'tests/Ledger.Tests/BagTests.cs':
      usings + testClass('BagTests', [fact('Starts', 'Assert.Equal(0, new Bag().Size);'), ...tests]),
    'src/Ledger/Old.cs': usings ? 'namespace Ledger.Old; public record Label;' : 'namespace Ledger;',
  });
  const grow = 'public int Grow(int a) => Size + a * 2;';
  const repository = ledgerRepository(
    files(
      [grow, ...Object.values(nameless).map(([member]) => member)],
      [
        fact('Grows', 'Assert.Equal(6, new Bag().Grow(3));'),
        ...Object.entries(nameless).map(([name, [, body]]) => fact(name, body)),
      ],
      // The compiler stops at this, before it reads any test.
      'using Ledger.Old;\n',
    ),
    { tdd: { mutation: 'require', pairing: 'covered', red: 'off' } },
  );
  repository.write(files([grow.replace('int a', 'int a, int b')], []));
  expect(verdicts(await verifyStep(repository))).toEqual([
    'error test-vanished Grows',
    ...Object.keys(nameless).map((name) => `note code-deleted ${name}`),
  ]);
});

test('the test of a deleted option may go with its parameter, and no other test of that method', async () => {
  const files = (parameters, option, tests) => ({
    'src/Ledger/Rate.cs': productClass('Rate', [
      `public static int Of(${parameters}) {\n${option}\nreturn a * 2; }`,
    ]),
    'tests/Ledger.Tests/RateTests.cs': testClass(
      'RateTests',
      Object.entries(tests).map(([name, [rate, input]]) =>
        fact(name, `var rate = Rate.Of(${input});\nAssert.Equal(${rate}, rate);`),
      ),
    ),
  });
  const repository = ledgerRepository(
    files('int a, bool legacy', 'if (legacy)\nreturn a + 1;', {
      Doubles: [6, '3, false'],
      DoublesDebt: [-8, '-4, false'],
      Legacy: [10, '9, true'],
    }),
    { tdd: { mutation: 'require', pairing: 'covered', red: 'off' } },
  );
  repository.write(files('int a', '', { Doubles: [6, '3'] }));
  expect(verdicts(await verifyStep(repository))).toEqual([
    'error test-vanished DoublesDebt',
    'note code-deleted Legacy',
  ]);
});

test('a test is compared although it leaves state behind, and the project copies a new data file', async () => {
  const read = 'Environment.GetEnvironmentVariable("LEDGER_MODE")';
  const tests = (body) => ({ 'tests/Ledger.Tests/ModeTests.cs': testClass('ModeTests', [body]) });
  const repository = ledgerRepository(
    {
      'src/Ledger/Mode.cs': productClass('Mode', [
        'public static void Set(string name) { Environment.SetEnvironmentVariable("LEDGER_MODE", name.Trim()); }',
      ]),
      ...tests(fact('Sets', `Mode.Set("on"); Assert.Equal("on", ${read});`)),
    },
    { tdd: { mutation: 'require', pairing: 'covered', red: 'off' } },
  );
  const copied = '<ItemGroup><None Include="mode.dat" CopyToOutputDirectory="PreserveNewest" /></ItemGroup>';
  repository.write({
    ...tests(fact('SetsFromFile', `Mode.Set(File.ReadAllText("mode.dat")); Assert.Equal("on", ${read});`)),
    'tests/Ledger.Tests/mode.dat': 'on\n',
    [TEST_PROJECT]: repository.read(TEST_PROJECT).replace('</Project>', `${copied}$&`),
  });
  expect(verdicts(await verifyStep(repository))).toEqual(['note test-rewritten Sets']);
});

test('a value that a mutant leaves in a static field does not count against the next test', async () => {
  const tests = (self) => ({
    'tests/Ledger.Tests/RouteTests.cs': testClass('RouteTests', [
      'readonly int two = 2;',
      ...[3, 4].map((a) => fact(`Adds${a}`, `Assert.Equal(${a + 2}, Route.Sum(${a}, ${self}two));`)),
    ]),
  });
  const repository = ledgerRepository(
    {
      'src/Ledger/Route.cs': productClass('Route', [
        'public static int Sum(int a, int b)\n{\nif (Quick.Value) return a + b;\nreturn b + a;\n}',
        'static readonly Lazy<bool> Quick = new(IsQuick);',
        'static bool IsQuick() => Environment.ProcessorCount != 0;',
      ]),
      ...tests('this.'),
    },
    { tdd: { mutation: 'require', pairing: 'covered', red: 'off' } },
  );
  repository.write(tests(''));
  expect(verdicts(await verifyStep(repository))).toEqual([
    'note test-rewritten Adds3',
    'note test-rewritten Adds4',
  ]);
});
