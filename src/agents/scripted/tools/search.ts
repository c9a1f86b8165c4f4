import { lstat } from 'node:fs/promises';
import * as z from 'zod';
import { isSecretPath } from '../../../plan/secret-paths.ts';
import { unlessMissing } from '../../../system/files.ts';
import { Git, splitNul } from '../../../system/git/git.ts';
import { normalizeTypedPath } from '../../../system/paths.ts';
import { oneLine } from '../../../system/text.ts';
import { fileIn } from '../repository-path.ts';
import { defineTool, PATH_PARAMETER, ToolError } from '../tool.ts';
import { readText } from './files.ts';

const MOST_MATCHES = 50;

/** Finds plain text, in any letter case, in the names and lines of the files that git does not ignore. */
export const searchFilesTool = defineTool({
  name: 'search_files',
  parameters: z.strictObject({ query: z.string().min(1).max(200), path: PATH_PARAMETER.nullish() }),
  access: ({ path }) => ({ kind: 'read', path: normalizeTypedPath(path ?? '.') }),
  async run({ query, path }, { root }) {
    const matches: string[] = [];
    for (const file of await searchableFiles(root, normalizeTypedPath(path ?? '.'))) {
      matches.push(...(await matchesIn(root, file, query.toLowerCase())));
      if (matches.length > MOST_MATCHES)
        return [...matches.slice(0, MOST_MATCHES), '[More matches are left out.]'].join('\n');
    }
    return matches.join('\n') || 'Nothing matches.';
  },
});

/** The guard has ruled on the folder alone, so secret files are left out. */
async function searchableFiles(root: string, folder: string): Promise<string[]> {
  const git = await Git.open(root);
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const files = splitNul(await git.run([...listing, '--', `:(literal)${folder}`]));
  return files.filter((file) => !isSecretPath(file)).sort();
}

async function matchesIn(root: string, file: string, query: string): Promise<string[]> {
  // A link could lead out of the repository, or to a secret.
  if (!(await unlessMissing(lstat(fileIn(root, file))))?.isFile()) return [];
  const text = await readText(root, file).catch((error: unknown) => {
    if (error instanceof ToolError) return '';
    throw error;
  });
  const lines = text
    .split('\n')
    .flatMap((line, index) => (line.toLowerCase().includes(query) ? [{ line, number: index + 1 }] : []))
    .slice(0, MOST_MATCHES + 1)
    .map(({ line, number }) => `${file}:${number}: ${oneLine(line)}`);
  return file.toLowerCase().includes(query) ? [file, ...lines] : lines;
}
