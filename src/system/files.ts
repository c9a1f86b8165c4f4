import { readdirSync } from 'node:fs';
import { lstat, mkdir, mkdtemp, open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { errorCode, orElse } from './errors.ts';
import { retryWhileLocked } from './file-locks.ts';
import { realPath } from './paths.ts';
import { firstCharacters } from './text.ts';

const TEMPORARY_SUFFIX = '.harness-tmp';
// So much of a file's name, at four bytes a character, leaves room for the rest of the temporary name.
const TEMPORARY_NAME_LENGTH = 40;

export function readIfExists(path: string): Promise<Buffer | undefined> {
  return unlessMissing(retryWhileLocked(() => readFile(path)));
}

/** For a file that Harness or a tool wrote, in UTF-8. Empty if it is missing. */
export async function readTextOrEmpty(path: string): Promise<string> {
  return (await readIfExists(path))?.toString('utf8') ?? '';
}

export async function listIfExists(folder: string): Promise<string[]> {
  return (await unlessMissing(retryWhileLocked(() => readdir(folder)))) ?? [];
}

/** Empty for a folder that cannot be listed, whatever the cause. */
export function namesIn(folder: string): string[] {
  return orElse(() => readdirSync(folder), []);
}

export async function exists(path: string): Promise<boolean> {
  return (await unlessMissing(retryWhileLocked(() => lstat(path)))) !== undefined;
}

export async function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/**
 * A reader, or a crash, sees the old content or the new. Creates the folder, and keeps the file's mode and a
 * link to it. The `atomically` package is no use here: on Windows it turns Ctrl+C into a hard kill.
 */
export async function writeAtomically(path: string, data: string | Uint8Array): Promise<void> {
  const old = await unlessMissing(stat(path));
  // A rename would replace a read-only file on POSIX and fail on Windows; both should refuse.
  if (old && (old.mode & 0o222) === 0)
    throw Object.assign(new Error(`${path} is read-only`), { code: 'EACCES', path });
  await replaceFile(old ? realPath(path) : path, async (temporary) => {
    const file = await open(temporary, 'w');
    try {
      // Some file systems, such as a Windows drive under WSL, have no modes to keep.
      if (old) await file.chmod(old.mode).catch(() => undefined);
      await file.writeFile(data);
      await file.sync();
    } finally {
      await file.close();
    }
  });
}

/** As writeAtomically, for content too large to hold: `fill` writes the temporary file. */
export async function replaceFile(path: string, fill: (temporary: string) => Promise<void>): Promise<void> {
  const temporary = temporaryNameFor(path);
  try {
    await mkdir(dirname(path), { recursive: true });
    await fill(temporary);
    await retryWhileLocked(() => rename(temporary, path));
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    throw inTermsOf(path, temporary, error);
  }
}

/** True for what a write that was cut short leaves behind. */
export function isTemporaryFile(path: string): boolean {
  return path.endsWith(TEMPORARY_SUFFIX);
}

/** Removes a file or a folder. A link or junction is removed, never followed. */
export function remove(path: string): Promise<void> {
  // With a slash at its end, a link's name would stand for its target.
  return retryWhileLocked(() => rm(resolve(path), { recursive: true, force: true }));
}

export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  // TEMP often holds an 8.3 name (RUNNER~1), which git and MSBuild would report in its long form.
  const folder = realPath(await mkdtemp(join(tmpdir(), 'harness-')));
  try {
    return await use(folder);
  } finally {
    // A scratch folder that stays behind is no reason to fail.
    await remove(folder).catch(() => undefined);
  }
}

/** The person knows the file by its own name, not by the temporary one. A failed write names no file at all. */
function inTermsOf(path: string, temporary: string, error: unknown): unknown {
  if (!(error instanceof Error) || !errorCode(error)) return error;
  return 'path' in error && error.path !== temporary ? error : Object.assign(error, { path });
}

let temporaryFiles = 0;

function temporaryNameFor(path: string): string {
  const name = firstCharacters(basename(path), TEMPORARY_NAME_LENGTH);
  return join(dirname(path), `.${name}.${process.pid}-${temporaryFiles++}${TEMPORARY_SUFFIX}`);
}

export async function ensureFolder(folder: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  return folder;
}
