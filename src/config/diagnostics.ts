import { type Diagnostic, HarnessError } from '../system/errors.ts';
import { plural } from '../system/text.ts';

export type Position = Pick<Diagnostic, 'line' | 'column'>;
export type Place = Pick<Diagnostic, 'file' | 'line' | 'column'>;
export type Explanation = Pick<Diagnostic, 'message' | 'fix'>;

/** What was read from a file, if enough of it could be read, and everything that is wrong with it. */
export interface Inspected<T> {
  value?: T;
  diagnostics: Diagnostic[];
}

/** More problems of one kind in one place mean a generated file, and listing them all would help nobody. */
export const MOST_PROBLEMS = 1000;

export const startOf = (file: string): Place => ({ file, line: 1, column: 1 });

export function errorAt(place: Place, message: string, fix: string): Diagnostic {
  return { severity: 'error', ...place, message, fix };
}

export function warningAt(place: Place, message: string, fix: string): Diagnostic {
  return { severity: 'warning', ...place, message, fix };
}

export const isError = ({ severity }: Diagnostic): boolean => severity === 'error';

/** The value of a file that has no errors. */
export function accepted<T>({ value, diagnostics }: Inspected<T>, file: string): T {
  const errors = diagnostics.filter(isError);
  if (value !== undefined && errors.length === 0) return value;
  throw new HarnessError('usage', `${file} has ${plural(errors.length, 'error')}.`, undefined, errors);
}

/** Turns offsets in the text into positions. */
export function positionsIn(text: string): (offset: number) => Position {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
  return (offset) => {
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  };
}

export function byPosition(a: Diagnostic, b: Diagnostic): number {
  return a.line - b.line || a.column - b.column;
}
