import { evidenceHash } from '../journal/evidence.ts';
import type { Git } from '../system/git/git.ts';
import { formatJson } from '../system/json.ts';

// The line above the trailer of a work commit is the agent's own, and could be made to look like a trailer.
const AGENT_SUMMARY = /^[ \t]*\S.*\n\s*Harness-Base: /gm;

/** The hashes that the history of `refs` names under a trailer. A squash may have indented it, or moved it up. */
export async function trailerHashes(git: Git, trailer: string, refs = ['HEAD']): Promise<Set<string>> {
  const search = ['--fixed-strings', `--grep=${trailer}:`, '--format=%B'];
  // In a repository with no commit this fails, and names none.
  const { stdout } = await git.attempt(['log', ...search, ...refs, '--']);
  const lines = stdout
    .replace(AGENT_SUMMARY, '')
    .matchAll(new RegExp(`^[ \\t*]*${trailer}: (sha256:[0-9a-f]{64})`, 'gm'));
  return new Set(Array.from(lines, ([, hash = '']) => hash));
}

/** The hash of a JSON file in the layout that Harness wrote, which a formatter in a git hook may have changed. */
export function jsonHash(value: unknown): string {
  return evidenceHash(formatJson(value));
}
