import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { maskCommand } from '../../../src/guard/mask-command.ts';
import { SHELLS } from '../../../src/system/shell.ts';
import { readCorpus, verdict } from '../../support/guard.ts';

const MIB = 1024 * 1024;
const RULING = /^(allow|(warn|ask|deny) [\w/-]+)$/;
const corpus = readCorpus('risky', 'harmless', 'second-batch').map(({ command }) => command);
const syntax = fc.constantFrom(
  ...`( ) { } [ ] $( \${ @( @{ ' " \` \\ ^ % ! | & ; , < > << <# #> # @' '@ @" "@ = :: . - $ * if for do in constructor __proto__ \0`.split(
    ' ',
  ),
  ' ',
  '\n',
);
const spliced = fc
  .tuple(fc.constantFrom(...corpus), fc.nat(), fc.nat(5), fc.array(syntax, { maxLength: 3 }))
  .map(
    ([line, at, cut, added]) =>
      line.slice(0, at % line.length) + added.join('') + line.slice((at % line.length) + cut),
  );

describe.each(SHELLS)('%s', (shell) => {
  test('any text gets a ruling', () => {
    const text = fc.oneof(
      spliced,
      spliced,
      fc.string({ unit: syntax, maxLength: 30 }),
      fc.string({ unit: 'binary' }),
    );
    fc.assert(
      fc.property(text, (command) => RULING.test(verdict(shell, command))),
      { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 3000) },
    );
  });

  test('a command over 1 MiB is denied, and one of 1 MiB is read', () => {
    expect(verdict(shell, `echo ${'a'.repeat(MIB - 4)}`)).toBe('deny input/too-large');
    expect(verdict(shell, `echo ${'a'.repeat(MIB - 5)}`)).toBe('allow');
  });

  test('nesting over 32 deep is denied', () => {
    const nested = (depth) => `${'( '.repeat(depth)}dotnet build${' )'.repeat(depth)}`;
    expect(verdict(shell, nested(32))).toBe('allow');
    expect(verdict(shell, nested(33))).toBe('deny input/too-large');
    expect(verdict(shell, nested(100_000))).toBe('deny input/too-large');
  });

  // A reader that took quadratic time on one of these would not end within the test's time limit.
  test.each([
    '(',
    '"',
    "'",
    '$(',
    '{',
    '[',
    '`',
    '%',
    '<#',
    ' ',
    '\n',
    'a|',
    'a,',
    '-a ',
    '../',
    'env ',
    '$a',
    '1+',
  ])('a long run of %j gets a ruling', (piece) => {
    expect(verdict(shell, `rm ${piece.repeat(100_000 / piece.length)}`)).toMatch(RULING);
  });
});

test('a short line that expands without end is denied', () => {
  expect(verdict('bash', `a=x${'; a=$a$a'.repeat(60)}`)).toBe('deny input/too-large');
  expect(verdict('powershell', `$a = 'x'${'; $a = $a, $a'.repeat(60)}`)).toBe('deny input/too-large');
  expect(verdict('bash', `${'env '.repeat(40)}ls`)).toBe('deny input/too-large');
});

test('a line that would overflow the stack is denied', () => {
  expect(verdict('bash', `echo $((${'1+'.repeat(50_000)}1))`)).toBe('deny input/too-large');
});

test('masking a long command ends', () => {
  expect(maskCommand(`curl ${'-a'.repeat(100_000)}`)).toHaveLength(200_005);
});
