import picomatch from 'picomatch';
import { hasWildcards, wildcardsOnly } from '../system/wildcards.ts';
import type { Config } from './schema.ts';

export type Exclusion = Config['tdd']['exclude'][number];

/** What an entry of tdd.exclude matches, in any letter case. Only `*`, `**` and `?` are special, since paths hold brackets. */
export function exclusionPattern({ path }: Exclusion): RegExp {
  return hasWildcards(path)
    ? picomatch.makeRe(wildcardsOnly(path), { dot: true, nocase: true, windows: false })
    : new RegExp(`^${path.replace(/[^\w/]/g, '\\$&')}$`, 'i');
}

export function exclusionFinder(exclude: readonly Exclusion[]): (file: string) => Exclusion | undefined {
  const entries = exclude.map((entry) => ({ entry, pattern: exclusionPattern(entry) }));
  return (file) => entries.find(({ pattern }) => pattern.test(file))?.entry;
}
