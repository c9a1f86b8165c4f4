import { describe, expect, it } from 'vitest';
import { inspectJson, parseJsonDocument } from '../../src/config/json-document.ts';
import { CP949, SAVED_FORMS } from '../support/plans.ts';

const parse = (text: string) => parseJsonDocument(Buffer.from(text), 'a.json');
const problems = (text: string | Buffer) => inspectJson(Buffer.from(text), 'a.json').diagnostics;
const edit = (text: string, path, value) => parse(text).set(path, value).bytes.toString();

describe('reading', () => {
  it.each(Object.entries(SAVED_FORMS))('reads and keeps %s', (_, save) => {
    const bytes = save('{\n  // 설명\n  "a": ["한글", 1,], /* b */\n}\n');
    const document = parseJsonDocument(bytes, 'a.json');
    expect(document.value).toEqual({ a: ['한글', 1] });
    expect(document.place(['a', 1])).toEqual({ file: 'a.json', line: 3, column: 15 });
    expect(document.bytes).toEqual(bytes);
  });

  it.each([
    ['{\n  "a": “x”\n}', /curly quotes/, 2, 8],
    ['{\n  "a": "x”\n}', /curly quotes/, 2, 8],
    ['{\n  "a": "docs\\Guide.md"\n}', /single backslash/, 2, 8],
    ['{\n  "a": "docs\\users.md"\n}', /single backslash/, 2, 8],
    ['{\n  "a": "docs\\",\n  "b": 1\n}', /single backslash/, 2, 8],
    ['{\n  "a": 1,\n  "a": 2\n}', /Duplicate key "a"/, 3, 3],
    ['{\n  "a": 1\n  "b": 2\n}', /comma is missing/, 3, 3],
    ["{'a': 1}", /single quotes/, 1, 2],
    ['```json\n{}\n```', /code fence/, 1, 1],
    ['{"a": None}', /Python/, 1, 7],
    ['{\n<<<<<<< HEAD\n}', /merge conflict/, 2, 1],
    ['{\u00A0"a": 1}', /invisible/, 1, 2],
    ['{"a": [1', /closing \]/, 1, 9],
    ['{} {}', /after the end/, 1, 4],
    ['', /empty/, 1, 1],
  ])('names the cause in %j', (text, message, line, column) => {
    expect(problems(text)).toMatchObject([{ message: expect.stringMatching(message), line, column }]);
  });

  it('accepts curly quotes inside text', () => {
    expect(parse('{"a": "say “hi”"}').value).toEqual({ a: 'say “hi”' });
  });

  it('points at the first character of a legacy code page', () => {
    const bytes = Buffer.concat([Buffer.from('{\n "a": "'), CP949, Buffer.from('"}')]);
    expect(problems(bytes)).toMatchObject([
      { line: 2, column: 8, message: expect.stringContaining('legacy code page') },
    ]);
  });

  it('accepts 64 levels and 5 MiB, and no more', () => {
    const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
    expect(problems(nested(64))).toEqual([]);
    expect(problems(nested(65))[0].message).toContain('64 levels');
    expect(problems(nested(1_000_000))[0].message).toContain('64 levels');
    expect(problems('{}'.padEnd(5 * 2 ** 20))).toEqual([]);
    expect(problems('{}'.padEnd(5 * 2 ** 20 + 1))[0].message).toContain('5 MiB');
  });

  it('takes __proto__ as an ordinary key', () => {
    const { value } = parse('{"__proto__": {"status": "completed"}}');
    expect(Object.keys(value)).toEqual(['__proto__']);
    expect(value.status).toBeUndefined();
  });
});

describe('editing', () => {
  it.each([
    ['{ "a": 1 }', '{ "a": 1, "b": "x" }'],
    ['{}', '{\n  "b": "x"\n}'],
    ['{\n\t"a": 1 // one\n}', '{\n\t"a": 1, // one\n\t"b": "x"\n}'],
    ['{\r\n    "a": 1,\r\n}', '{\r\n    "a": 1,\r\n    "b": "x",\r\n}'],
    ['{ "a": 1,\n  "c": 2 }', '{ "a": 1,\n  "c": 2, "b": "x" }'],
    ['{\n  "b":  null, // why\n  "a": 1\n}', '{\n  "b":  "x", // why\n  "a": 1\n}'],
  ])('sets a key in %j', (before, after) => {
    expect(edit(before, ['b'], 'x')).toBe(after);
  });

  it.each([
    ['{ "a": 1, "b": 2 }', '{ "a": 1 }'],
    ['{ "b": 2, "a": 1 }', '{ "a": 1 }'],
    ['{\n  "a": 1, // one\n  "b": 2\n}', '{\n  "a": 1 // one\n}'],
    ['{\n  "b": 2, // two\n  "a": 1\n}', '{\n  // two\n  "a": 1\n}'],
    ['{\r\n  "a": 1,\r\n  "b": 2,\r\n}', '{\r\n  "a": 1,\r\n}'],
    ['{ "a": 1 }', '{ "a": 1 }'],
  ])('removes a key from %j', (before, after) => {
    expect(edit(before, ['b'], undefined)).toBe(after);
  });

  it('appends in the style of the entry before', () => {
    expect(edit('[\n  { "a": 1 }\n]', [1], { a: 2, b: [3] })).toBe(
      '[\n  { "a": 1 },\n  { "a": 2, "b": [3] }\n]',
    );
    expect(edit('[\n\t{\n\t\t"a": 1\n\t}\n]', [1], { a: 2 })).toBe(
      '[\n\t{\n\t\t"a": 1\n\t},\n\t{\n\t\t"a": 2\n\t}\n]',
    );
  });

  it('creates the containers that are missing or null', () => {
    expect(parse('{"tdd": null}').set(['tdd', 'exclude', 0], 'x').value).toEqual({ tdd: { exclude: ['x'] } });
  });
});
