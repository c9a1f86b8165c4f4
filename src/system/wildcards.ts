import type { Dirent } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { exists } from './files.ts';
import { isWindows } from './platform.ts';

const WILDCARD = /[*?]/;
const LONG_PATH_PREFIX = /^\\\\\?\\/;

/** For picomatch, a pattern in which only `*`, `**` and `?` are special. */
export function wildcardsOnly(pattern: string): string {
  return pattern.replace(/[()[\]{}!+@|]/g, '\\$&');
}

export function hasWildcards(path: string): boolean {
  return WILDCARD.test(path.replace(LONG_PATH_PREFIX, ''));
}

/**
 * The files that a pattern with `*`, `?` or `**` matches, sorted. PowerShell and cmd pass patterns on as typed.
 * Brackets are plain characters, since test runners put them in file names.
 */
export async function expandWildcards(pattern: string): Promise<string[]> {
  const typed = pattern.replace(LONG_PATH_PREFIX, '').replaceAll('\\', '/');
  const folderEnd = typed.lastIndexOf('/', typed.search(WILDCARD)) + 1;
  const found = await matchesIn(typed.slice(0, folderEnd) || '.', typed.slice(folderEnd).split('/'));
  return [...new Set(found)].sort();
}

async function matchesIn(folder: string, [part, ...rest]: string[]): Promise<string[]> {
  if (part === undefined) return (await exists(folder)) ? [folder] : [];
  if (!WILDCARD.test(part)) return matchesIn(join(folder, part), rest);
  // As in a shell, a folder that cannot be listed holds no match.
  const entries = await readdir(folder, { withFileTypes: true }).catch((): Dirent[] => []);
  const below = async (chosen: Dirent[], parts: string[]): Promise<string[]> =>
    (await Promise.all(chosen.map(({ name }) => matchesIn(join(folder, name), parts)))).flat();
  if (part === '**') {
    // A link is no folder here, so a loop of links cannot trap the search.
    const folders = entries.filter((entry) => entry.isDirectory() && entry.name !== '.git');
    return [
      ...(await matchesIn(folder, rest.length > 0 ? rest : ['*'])),
      ...(await below(folders, [part, ...rest])),
    ];
  }
  const matches = picomatch(wildcardsOnly(part), { dot: true, windows: false, nocase: isWindows });
  return below(
    entries.filter((entry) => matches(entry.name) && (rest.length > 0 || !entry.isDirectory())),
    rest,
  );
}
