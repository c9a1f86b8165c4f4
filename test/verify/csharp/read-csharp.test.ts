import { describe, expect, test } from 'vitest';
import { Sources, testsIn } from '../../../src/verify/csharp/read-csharp.ts';
import { nameOf } from '../../../src/verify/integrity/ledger.ts';
import { declaredTests } from '../../support/csharp.ts';
import { graphOf, record, RUNNER } from '../../support/graph.ts';

const names = async (source) => (await declaredTests(source)).map(nameOf);
const one = async (body, more = '', attribute = 'Fact') =>
  (await declaredTests(`class T { [${attribute}] public void A() { ${body} } ${more} }`))[0];
const flaws = ({ assertions }) => assertions.map(({ flaw = 'sound' }) => flaw).join(' ');

describe.concurrent('finding tests', () => {
  test('in nested namespaces and classes, with every kind of signature', async () => {
    const source = `using Xunit;
      [assembly: CollectionBehavior(DisableTestParallelization = true)]
      namespace A.B { namespace C {
        public record Row(int X);
        enum Kind { One, Two }
        public sealed class Outer<T>(ITestOutputHelper output) : Base<T>(new() { X = 1 }), IDisposable where T : class {
          private readonly int[] data = { 1, 2 };
          public int Count { get; set; } = 3;
          public int this[int i] => i;
          public static bool operator ==(Outer<T> a, Outer<T> b) { return true; }
          [Xunit.FactAttribute] public async Task<(int, int)> Tuple() => await Go(() => { return 1; });
          [Trait("a", "b"), Theory][InlineData(new[] { 1 })] public void Generic<U>(U a, int b = 2) where U : struct { }
          public class Inner { [SkippableFact] public void @event() { } }
          [TestCase(1)] public void Last(int a) { }
          [SetUp] public void NotATest() { }
        } } }`;
    expect(await names(source)).toEqual([
      'A.B.C.Outer.Tuple',
      'A.B.C.Outer.Generic',
      'A.B.C.Outer.Inner.event',
      'A.B.C.Outer.Last',
    ]);
  });

  test('not in comments, strings or dead code, whatever brackets those hold', async () => {
    const source = String.raw`namespace N;
      class T {
        // [Fact] void Commented() {
        /* [Fact] void Blocked() { */
        string a = "[Fact] void Quoted() { \" ", b = @"C:\" + @"""}", c = $"{(x ? "}" : $"{y:#,0}")}{{ {t:HH}" + $"{t}";
        string d = $$"""
          [Fact] void Raw() { " ""
          """;
        char e = '{', f = '\'', g = '"';
      #if false
        [Fact] void Dead() {
      #else
        [Fact] void Alive() { }
      #endif
      #region it's {
        [Fact] void Last() { }
      }`;
    expect((await declaredTests(source)).map(({ method, line }) => [method, line])).toEqual([
      ['Alive', 13],
      ['Last', 16],
    ]);
  });

  test('in a class that is declared in both branches of an #if', async () => {
    const source = `namespace N {
      #if NET48
      public class T : OldBase {
      #else
      public class T : NewBase {
      #endif
        [Fact] void A() { }
      }
      class U { [Fact] void B() { } } }`;
    expect(await names(source)).toEqual(['N.T.A', 'N.U.B']);
  });

  test('in a file that does not compile', async () => {
    expect(await names('class T { [Fact] void A() { Assert.Equal(, ); ) } [Fact] void')).toContain('T.A');
    expect(await names('[Fact] void A() { } namespace N { [Fact] void B() { } }')).toEqual([]);
  });

  test("under the symbols of each of the project's frameworks", async () => {
    const sources = new Sources('.');
    sources.text = () => `class T {
      [Fact] void A() {
      #if NET8_0 && MINE
        Assert.True(Go());
      #endif
      }
      #if NET48
      [Fact] void Old() { }
      #elif NEVER
      [Fact] void Never() { }
      #endif
      }`;
    const built = (framework, symbol) =>
      record('T.csproj', { framework, packages: RUNNER, sources: ['T.cs'], raw: { symbol } });
    const graph = graphOf([built('net8.0', ['NET8_0', 'TRACE,MINE']), built('net48', ['NET48'])]);
    const tests = (await sources.tests(graph)).get('T.csproj');
    expect(tests.map((found) => [found.method, flaws(found)])).toEqual([
      ['A', 'sound'],
      ['Old', ''],
    ]);
  });
});

describe.concurrent('the shape of a body', async () => {
  const { shape, assertions } = await one(
    'var sum = Money.Add(2, 3); Assert.Equal($"{sum} won", Show(sum));',
  );
  const hash = assertions[0].hash;

  test('survives renaming, qualifying, comments and formatting', async () => {
    const renamed = await one(
      'int total = Ledger.Amount.Plus( 2,3 ); // why\r\n Assert.Equal($"{total} won", Print(total));',
    );
    expect(renamed).toMatchObject({ shape, assertions: [{ hash }] });
  });

  test('changes with a value', async () => {
    expect((await one('var sum = Money.Add(2, 4); Assert.Equal($"{sum} won", Show(sum));')).shape).not.toBe(
      shape,
    );
  });

  test.for([
    ['Assert.Equal(a, Go());', 'Assert.NotEqual(a, Go());'],
    ['Assert.Equal(State.Paid, Go());', 'Assert.Equal(State.Open, Go());'],
    ['Assert.Throws<FormatException>(Go);', 'Assert.Throws<Exception>(Go);'],
    ['var a = 5; Assert.Equal(a, Go());', 'var a = -5; Assert.Equal(a, Go());'],
  ])('`%s` and `%s` assert different things', async (bodies) => {
    const [first, second] = await Promise.all(bodies.map((body) => one(body)));
    expect(first.assertions[0].hash).not.toBe(second.assertions[0].hash);
  });
});

test.concurrent.for([
  ['Assert.Equal(5, Money.Add(2, 3));', 'sound'],
  ['Assert.True(IsReady);', 'sound'],
  ['Assert.Equal(1, Matches.Single);', 'sound'],
  ['Assert.That(Money.Zero, Is.EqualTo(0));', 'sound'],
  ['await Assert.That(Money.Zero).IsEqualTo(0);', 'sound'],
  ['"abc".Reverse().Should().Be("cba");', 'sound'],
  ['found?.Should().Be(1);', 'sound'],
  ['total.ShouldBe(1);', 'sound'],
  ['var error = Assert.Throws<Exception>(() => Go());', 'sound'],
  ['Should.Throw<Exception>(() => Go());', 'sound'],
  ['Assert.Multiple(() => { Assert.Null(a); Assert.Null(b); });', 'sound sound'],
  ['store.Received(1).Save();', 'sound'],
  ['store.Verify(one => one.Save());', 'sound'],
  ['return Verify(result);', 'sound'],
  ['Check.That(a).IsEqualTo(1);', 'sound'],
  ['if (Money.Add(1, 1) != 2) throw new Exception();', 'sound'],
  ['if (!OperatingSystem.IsWindows()) return; Assert.Equal(1, One());', 'sound'],
  ['try { Go(); Assert.True(false, "no"); } catch (FormatException) { }', 'sound'],
  ['var called = false; Go(() => called = true); Assert.True(called);', 'sound'],
  ['var before = count; Go(); Assert.Equal(before, count);', 'sound'],
  ['Assert.Equal(a, a, comparer);', 'sound'],
  ['Check(); return; void Check() { Assert.Null(a); }', 'sound sound'],
  ['Sums(2, 3, 5);', 'sound'],
  ['Action<int> parses = a => Assert.Null(a); parses(1); parses(2);', 'sound sound sound'],
  ['parses(1); void parses(int a) => Same(a, 1);', 'sound sound'],
  ['Action run = () => Go(); run(); again(); void again() => again();', ''],
  ['Money.Add(2, 3); order.Checkout(); order.Approve(); user.VerifyEmail(); fake.Save();', ''],
  ['var again = policy.ShouldRetry(); items.OrderBy(a).ThenBy(b); Go(() => throw new Exception());', ''],
  ['// Assert.Equal(5, Money.Add(2, 3));\n', ''],
  [
    'Assert.Equal(1, 1); true.Should().BeTrue(); Assert.That(1, Is.EqualTo(1));',
    'constant constant constant',
  ],
  ['Assert.True(Go() || true);', 'constant'],
  ['var ok = true; Assert.True(ok);', 'constant'],
  ['Assert.Pass(); Assert.Null(a);', 'constant unreachable'],
  [
    'Assert.Equal(a, a); a.Should().Be(a); Assert.That(a, Is.EqualTo(a)); Assert.True(a == a);',
    'self self self self',
  ],
  ['var actual = Go(); var expected = actual; Assert.Equal(expected, actual);', 'self'],
  ['Assert.Same(Cache.Get(), Cache.Get());', 'twice'],
  ['return; Assert.Null(a);', 'unreachable'],
  ['if (false) { Assert.Null(a); } void Unused() => Assert.Null(a);', 'unreachable unreachable'],
  ['try { Assert.Null(a); } catch { }', 'swallowed'],
  ['try { Assert.Null(a); } catch { Log(); throw; }', 'sound sound'],
  ['\n#if NEVER\nAssert.Null(a);\n#endif\n', 'not-compiled'],
])('the assertions of `%s` are: %s', async ([body, expected]) => {
  const helpers = `void Sums(int a, int b, int c) => Same(c, a + b); void Same(int a, int b) => Assert.Equal(a, b);
    class Fake { public void Save() => throw new NotSupportedException(); }`;
  expect(flaws(await one(body, helpers))).toBe(expected);
});

test('a helper that asserts may be in another file', async () => {
  const [[found]] = await testsIn([
    { path: 'T.cs', text: 'class T { [Fact] void A() => Get(7).IsMissing(); }' },
    {
      path: 'H.cs',
      text: 'static class H { public static void IsMissing(this Reply a) => Assert.Null(a); }',
    },
  ]);
  expect(flaws(found)).toBe('sound');
});

test.concurrent.for([
  ['Fact(Skip = "later")', true],
  ['Test, Ignore("later")', true],
  ['Test][Explicit', true],
  ['Theory][InlineData(1, Skip = "later")', true],
  ['Fact(Skip = "Windows only", SkipUnless = nameof(IsWindows))', false],
  ['Fact(DisplayName = "Skip = no")', false],
])('[%s] skips: %s', async ([attribute, skipped]) => {
  expect((await one('', '', attribute)).skipped).toBe(skipped);
});
