import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isTemporaryFile } from '../system/files.ts';
import type { Git } from '../system/git/git.ts';
import { type Change, diffTrees, readStatus, type WorkTreeStatus, writeTree } from '../system/git/trees.ts';
import { isBookkeeping, isRawOutput } from './layout.ts';

/** The work tree at one moment, as it would be committed. */
export interface Snapshot extends WorkTreeStatus {
  tree: string;
  /** The uncommitted paths that the tree holds. */
  paths: string[];
}

const BUILD_OUTPUT = /^(.*?\/)??(?:obj|TestResults|bin\/(?:[^/]+\/)?(?:Debug|Release|[^/]+\/net[^/]*))\//;

export async function snapshotWork(git: Git): Promise<Snapshot> {
  const status = await readStatus(git);
  const paths = uncommittedWork(git.root, status);
  return { ...status, paths, tree: await writeTree(git, status, paths) };
}

/** Uncommitted paths, less what Harness never commits: raw output, and what a build or a failed snapshot test left. */
export function uncommittedWork(root: string, { files }: Pick<WorkTreeStatus, 'files'>): string[] {
  const projectFolders = new Map<string, boolean>();
  const isBuildOutput = (path: string): boolean => {
    const match = BUILD_OUTPUT.exec(path);
    if (!match) return false;
    const folder = match[1] ?? '';
    if (!projectFolders.has(folder)) projectFolders.set(folder, holdsProject(join(root, folder)));
    return projectFolders.get(folder) === true;
  };
  return files
    .filter(
      ({ path, isNew }) =>
        !isRawOutput(path) &&
        !isTemporaryFile(path) &&
        !(isNew && (isBuildOutput(path) || isReceivedSnapshot(root, path))),
    )
    .map(({ path }) => path);
}

/** What changed between two commits or trees, bookkeeping aside. */
export async function changesBetween(git: Git, from: string | undefined, to: string): Promise<Change[]> {
  return (await diffTrees(git, from, to)).filter(({ path }) => !isBookkeeping(path));
}

/** The paths that differ between two commits or trees, bookkeeping included. */
export async function changedPaths(git: Git, from: string | undefined, to: string): Promise<string[]> {
  return (await diffTrees(git, from, to)).map(({ path }) => path);
}

/** Test data may be named so too, but not beside snapshots. */
function isReceivedSnapshot(root: string, path: string): boolean {
  return (
    /\.received\.\w+$/.test(path) &&
    existsSync(join(root, path)) &&
    readdirSync(dirname(join(root, path))).some((name) => /\.(verified|approved)\.\w+$/.test(name))
  );
}

export function holdsProject(folder: string): boolean {
  try {
    const names = readdirSync(folder);
    // The output of a project that was moved or deleted stays behind, and is still no one's work.
    if (names.some((name) => /\.[a-z]*proj$/i.test(name))) return true;
    return readdirSync(join(folder, 'obj')).includes('project.assets.json');
  } catch {
    return false;
  }
}
