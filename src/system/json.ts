import { orElse } from './errors.ts';

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  return orElse<unknown>(() => JSON.parse(text), undefined);
}

/** The layout of the JSON files that Harness writes. */
export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
