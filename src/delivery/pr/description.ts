import { RepositoryFiles } from '../../plan/repository-files.ts';
import { readTextFile } from '../../plan/text-file.ts';
import { HarnessError } from '../../system/errors.ts';
import type { CodeHost } from '../hosts/host.ts';

const START = '<!-- harness -->';
const END = '<!-- /harness -->';

export const hasHarnessPart = (body: string): boolean => body.includes(START);

/** The repository's template, with a place for Harness's part: first, unless the template names one. */
export async function readPullRequestTemplate(root: string, host: CodeHost, base: string): Promise<string> {
  const files = new RepositoryFiles(root);
  const path = host
    .templatePaths(base)
    .flatMap((name) => [`${name}.md`, `${name}.txt`])
    .find((name) => files.find(name) !== undefined);
  const template = (path && (await readTextFile(root, path, files))?.trim()) || '';
  return hasHarnessPart(template) ? template : `${START}\n\n${template}`.trim();
}

/** Fills in Harness's part of a description, within the host's limit. What people wrote around it stays. */
export function withHarnessPart(body: string, host: CodeHost, write: (room: number) => string): string {
  const start = body.indexOf(START) + START.length;
  const end = body.lastIndexOf(END);
  const before = `${body.slice(0, start)}\n\n`;
  const after = `\n${END}${body.slice(end < start ? start : end + END.length)}`;
  const room = host.longestBody - before.length - after.length;
  const part = write(room);
  if (part.length <= room) return before + part + after;
  throw new HarnessError(
    'usage',
    `A description on ${host.name} holds ${host.longestBody} characters, and Harness's part needs ${part.length - room} more than the rest leaves.`,
    'Shorten the pull request template, or the description if the pull request is open.',
  );
}
