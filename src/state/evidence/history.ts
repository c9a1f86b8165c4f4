import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { EVIDENCE_TRAILER } from '../../journal/evidence.ts';
import { foldName } from '../../plan/phase-name.ts';
import { type Git, splitNul } from '../../system/git/git.ts';
import { trailerHashes } from '../trailers.ts';

/** What git knows about a set of evidence files. */
export interface EvidenceHistory {
  /** The hashes that commits name in their trailers. */
  named: Set<string>;
  /** The tree of each named commit that is an ancestor of HEAD. */
  trees: Map<string, string>;
  /** Of the files with no trailer, those that one commit added and nothing has changed since. */
  untouched: Set<string>;
  /** The files under docs/phase that HEAD holds. */
  committed: Set<string>;
  isShallow: boolean;
}

const EVIDENCE_FILES = ':(glob)docs/phase/*/step*.evidence.json';

/** A few git processes, for any number of files. */
export async function readEvidenceHistory(
  git: Git,
  files: { hash: string; commit: string }[],
): Promise<EvidenceHistory> {
  const isShallow = existsSync(join(git.commonDir, 'shallow'));
  if (files.length === 0)
    return { named: new Set(), trees: new Map(), untouched: new Set(), committed: new Set(), isShallow };
  const [named, trees, listed] = await Promise.all([
    trailerHashes(git, EVIDENCE_TRAILER),
    treesOfAncestors(git, [...new Set(files.map(({ commit }) => commit))]),
    git.attempt(['ls-tree', '-r', '-z', '--name-only', 'HEAD', '--', 'docs/phase']),
  ]);
  const committed = new Set(splitNul(listed.stdout).map(foldName));
  const known = { trees, committed, isShallow };
  if (files.every(({ hash }) => named.has(hash))) return { ...known, named, untouched: new Set() };
  // A squash can drop the trailers, which the branch that was squashed still has.
  const [anywhere, untouched] = await Promise.all([
    trailerHashes(git, EVIDENCE_TRAILER, ['HEAD', '--branches', '--remotes']),
    untouchedFiles(git),
  ]);
  return { ...known, named: anywhere, untouched };
}

async function treesOfAncestors(git: Git, commits: string[]): Promise<Map<string, string>> {
  const lines = (items: string[]): string => items.map((item) => `${item}\n`).join('');
  const input = lines(commits.flatMap((commit) => [commit, `${commit}^{tree}`]));
  const found = (await git.run(['cat-file', '--batch-check=%(objecttype) %(objectname)'], { input })).split(
    '\n',
  );
  const trees = new Map<string, string>();
  for (const [index, commit] of commits.entries()) {
    const [object = '', tree = ''] = found.slice(index * 2, index * 2 + 2);
    if (object.startsWith('commit ')) trees.set(commit, tree.slice('tree '.length));
  }
  if (trees.size === 0) return trees;
  const outside = await git.attempt(['rev-list', '--stdin'], { input: lines([...trees.keys(), '^HEAD']) });
  if (outside.exitCode !== 0) return new Map();
  for (const commit of outside.stdout.split('\n')) trees.delete(commit);
  return trees;
}

async function untouchedFiles(git: Git): Promise<Set<string>> {
  const names = ['-z', '--name-only', '--no-renames'];
  const [log, status] = await Promise.all([
    git.attempt(['log', '--format=', '--root', ...names, 'HEAD', '--', EVIDENCE_FILES]),
    git.read(['status', '--porcelain', '-z', '--no-renames', '--', EVIDENCE_FILES]),
  ]);
  const changes = new Map<string, number>();
  for (const path of [...splitNul(log.stdout), ...splitNul(status).map((entry) => entry.slice(3))]) {
    changes.set(path, (changes.get(path) ?? 0) + 1);
  }
  return new Set(splitNul(log.stdout).filter((path) => changes.get(path) === 1));
}
