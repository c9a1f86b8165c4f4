import { printParseErrorCode, visit } from 'jsonc-parser';
import { oneLine } from '../system/text.ts';
import { type Explanation, MOST_PROBLEMS } from './diagnostics.ts';

const MAX_DEPTH = 64;

interface SyntaxProblem extends Explanation {
  offset: number;
}

type ErrorName = ReturnType<typeof printParseErrorCode>;
type Container = unknown[] | Record<string, unknown>;

export const SINGLE_BACKSLASH_FIX =
  'Write paths with forward slashes (docs/notes.md), or double each backslash.';

class Unreadable extends Error {}

/**
 * Reads JSON with comments and trailing commas. It reads on past a duplicate key or a stray backslash. Any
 * other problem ends it with no value, since every later message would be an echo of the first.
 */
export function readJson(text: string): { value?: unknown; problems: SyntaxProblem[] } {
  const problems: SyntaxProblem[] = [];
  const top: unknown[] = [];
  const open: Container[] = [top];
  let key = '';
  const add = (value: unknown): void => addTo(open.at(-1) ?? top, key, value);
  const note = (problem: SyntaxProblem): void => {
    if (problems.push(problem) >= MOST_PROBLEMS) throw new Unreadable();
  };
  const stop = (problem: SyntaxProblem): never => {
    problems.push(problem);
    throw new Unreadable();
  };
  const begin = (container: Container, offset: number): void => {
    if (open.length > MAX_DEPTH) stop({ offset, ...TOO_DEEP });
    add(container);
    open.push(container);
  };
  try {
    visit(
      text,
      {
        onObjectBegin: (offset) => begin({}, offset),
        onArrayBegin: (offset) => begin([], offset),
        onObjectEnd: () => open.pop(),
        onArrayEnd: () => open.pop(),
        onLiteralValue: add,
        onObjectProperty: (name, offset) => {
          key = name;
          if (Object.hasOwn(open.at(-1) ?? top, name)) note({ offset, ...duplicateKey(name) });
        },
        onError: (code, offset, length) => {
          const name = printParseErrorCode(code);
          if (name === 'InvalidEscapeCharacter' || name === 'InvalidUnicode') {
            note({ offset, ...SINGLE_BACKSLASH });
          } else stop({ offset, ...explain(name, text, offset, length) });
        },
      },
      { allowTrailingComma: true },
    );
  } catch (error) {
    if (error instanceof Unreadable) return { problems };
    throw error;
  }
  return { value: top[0], problems };
}

function addTo(container: Container, key: string, value: unknown): void {
  if (Array.isArray(container)) container.push(value);
  else if (key !== '__proto__') container[key] = value;
  else Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
}

const TOO_DEEP: Explanation = {
  message: `This is nested deeper than the limit of ${MAX_DEPTH} levels.`,
  fix: 'Flatten it, or move it to another file.',
};

const SINGLE_BACKSLASH: Explanation = {
  message: 'This text holds a single backslash, which JSON reads as the start of an escape.',
  fix: SINGLE_BACKSLASH_FIX,
};

function duplicateKey(name: string): Explanation {
  return {
    message: `Duplicate key "${oneLine(name, 60)}": it appears twice in one object.`,
    fix: 'Keep one of the two.',
  };
}

/** What people's editors and merges leave behind, recognised in the token at which reading failed. */
const KNOWN_CAUSES: [RegExp, message: string, fix: string][] = [
  [/^(<{7}|={7}|>{7})/, 'This is a merge conflict marker.', 'Resolve the conflict, and remove the markers.'],
  [/[“”„‘’]/, 'JSON does not accept curly quotes (“ ”).', 'Replace them with straight double quotes (").'],
  [/^```/, 'This is a Markdown code fence, not JSON.', 'Remove the lines that start with ```.'],
  [/^'/, 'JSON does not accept single quotes.', 'Replace them with double quotes (").'],
  [/^#/, 'JSON does not accept a comment that starts with #.', 'Start the comment with //.'],
  [/^(True|False|None)$/, 'This is Python, not JSON.', 'Write true, false or null.'],
  [/^[\s\u200B]/, 'This is an invisible character, such as a no-break space.', 'Type a plain space.'],
  [/\\"[\s,\]}]*$/, 'A single backslash hides the closing quote.', SINGLE_BACKSLASH_FIX],
];

const SYNTAX_ERRORS: Partial<Record<ErrorName, [message: string, fix: string]>> = {
  CommaExpected: ['A comma is missing before this.', 'Add a comma after the previous value.'],
  ColonExpected: ['A colon is missing after the key.', 'Write "key": value.'],
  ValueExpected: ['A value is missing here.', 'Add the value, or remove the extra comma.'],
  PropertyNameExpected: ['A key in double quotes is expected here.', 'Write "key": value.'],
  CloseBraceExpected: ['A closing } is missing.', 'Add it. If the file was cut short, restore it from git.'],
  CloseBracketExpected: [
    'A closing ] is missing.',
    'Add it. If the file was cut short, restore it from git.',
  ],
  EndOfFileExpected: ['There is more text after the end of the JSON.', 'Remove it, or match the brackets.'],
  UnexpectedEndOfComment: ['This comment is never closed.', 'End it with */.'],
  UnexpectedEndOfString: [
    'This text has no closing quote on its line.',
    'Close it, and write a line break as \\n.',
  ],
  InvalidCharacter: [
    'This text holds a tab or another control character.',
    'Remove it, or write a tab as \\t.',
  ],
};

function explain(name: ErrorName, text: string, offset: number, length: number): Explanation {
  if (text.trim() === '') {
    return { message: 'The file is empty.', fix: 'Restore it from git, or delete it and create it again.' };
  }
  const token = text.slice(offset, offset + Math.min(length, 500));
  const isBrokenToken = name === 'InvalidSymbol' || name === 'UnexpectedEndOfString';
  const cause = isBrokenToken ? KNOWN_CAUSES.find(([pattern]) => pattern.test(token)) : undefined;
  if (cause) return { message: cause[1], fix: cause[2] };
  const [message, fix] = SYNTAX_ERRORS[name] ?? [
    `${oneLine(token, 40)} is not valid JSON.`,
    'Put keys and text in straight double quotes.',
  ];
  return { message, fix };
}
