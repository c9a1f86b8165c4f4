import type * as z from 'zod';
import { listAll, oneLine } from '../system/text.ts';
import type { Explanation } from './diagnostics.ts';
import { isRecord, valueAt } from './json-document.ts';
import type { JsonPath } from './json-edit.ts';
import { suggest } from './suggestion.ts';

const KINDS: Record<string, string> = {
  string: 'text in double quotes',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list in [ ]',
  object: 'an object in { }',
  record: 'an object in { }',
};

/** The error option of a schema's rule, in Harness's words: "<key> is <value>, which <cause>." and a fix. */
export function ruleMessage(cause: string, fix: string): { error: string } {
  return { error: `${cause}\n${fix}` };
}

/** A zod issue in plain words. `found` is the value as the person wrote it. */
export function explainIssue(issue: z.core.$ZodIssue, path: JsonPath, found: unknown): Explanation {
  // Of the forms that a value may take, the one that was evidently meant explains the most.
  const meant =
    issue.code === 'invalid_union' && issue.message === 'Invalid input'
      ? issue.errors
          .flat()
          .find((inner) => (isRecord(found) ? inner.path.length > 0 : inner.code === 'invalid_value'))
      : undefined;
  if (meant) {
    const inside = meant.path as JsonPath;
    return explainIssue(meant, [...path, ...inside], valueAt(found, inside));
  }
  const name = nameOf(path);
  if (found === undefined) return { message: `${name} is missing.`, fix: `Add it${hintFor(issue)}.` };
  const { message: cause, fix } = causeOf(issue, found);
  return { message: `${name} is ${oneLine(JSON.stringify(found), 80)}, which ${cause}.`, fix };
}

function causeOf(issue: z.core.$ZodIssue, found: unknown): Explanation {
  const [cause = '', fix] = issue.message.split('\n');
  if (fix !== undefined) return { message: cause, fix };
  // zod's own messages all begin so. Any other was written for this rule.
  if (!/^(Invalid|Too) /.test(cause)) return { message: 'is not valid', fix: `${cause.replace(/\.$/, '')}.` };
  switch (issue.code) {
    case 'invalid_type':
      return { message: 'is of the wrong kind', fix: `Write ${KINDS[issue.expected] ?? issue.expected}.` };
    case 'invalid_value': {
      const words = issue.values.filter((value) => typeof value === 'string');
      const meant = suggest(String(found), words);
      const guess = meant ? `Did you mean "${meant}"? ` : '';
      return { message: 'Harness does not know', fix: `${guess}Use ${choices(issue.values)}.` };
    }
    case 'too_small':
      return issue.origin === 'number'
        ? {
            message: 'is too small',
            fix: `Use ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}.`,
          }
        : { message: issue.minimum === 1 ? 'is empty' : 'is too short', fix: 'Fill it in.' };
    case 'too_big':
      return {
        message: 'is too large',
        fix: `Use ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}.`,
      };
    case 'invalid_format':
      return { message: 'has the wrong form', fix: `Make it match ${issue.pattern ?? issue.format}.` };
    default:
      return { message: 'is not valid', fix: `${issue.message}.` };
  }
}

function hintFor(issue: z.core.$ZodIssue): string {
  if (issue.code === 'invalid_value') return `, as ${choices(issue.values)}`;
  return issue.code === 'invalid_type' && KINDS[issue.expected] ? `, as ${KINDS[issue.expected]}` : '';
}

function choices(values: readonly unknown[]): string {
  const quoted = values.map((value) => JSON.stringify(value));
  return listAll(quoted, 'or');
}

function nameOf(path: JsonPath): string {
  const name = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('');
  return name === '' ? 'The whole file' : oneLine(name.replace(/^\./, ''));
}
