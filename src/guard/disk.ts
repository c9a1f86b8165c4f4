import { readdirSync, statSync } from 'node:fs';
import { orElse } from '../system/errors.ts';
import { realPath } from '../system/paths.ts';
import { isWindows } from '../system/platform.ts';
import { hasDrive, portablePath } from './locations.ts';
import type { Disk } from './policy.ts';

const NOT_SOURCE = new Set(['bin', 'obj', '.git', 'node_modules', 'TestResults']);

/** The real disk, for one call. What cannot be looked at counts as absent. */
export function openDisk(): Disk {
  const listings = new Map<string, Set<string>>();
  return {
    realPath: (path) => (isLocal(path) ? orElse(() => portablePath(realPath(path)), path) : path),
    isFile: (path) =>
      isLocal(path) && orElse(() => statSync(path, { throwIfNoEntry: false })?.isFile() === true, false),
    createdAt: (path) =>
      orElse(() => (isLocal(path) ? statSync(path, { throwIfNoEntry: false })?.birthtimeMs : 0), 0),
    fileNames(folder) {
      const names = listings.get(folder) ?? new Set(namesBelow(folder));
      listings.set(folder, names);
      return names;
    },
  };
}

/** Merely asking about a network share would connect to it. */
function isLocal(path: string): boolean {
  return !path.startsWith('//') && hasDrive(path) === isWindows;
}

function namesBelow(folder: string): string[] {
  return orElse(() => readdirSync(folder, { withFileTypes: true }), []).flatMap((entry) => {
    if (!entry.isDirectory()) return [entry.name];
    return NOT_SOURCE.has(entry.name) ? [] : namesBelow(`${folder}/${entry.name}`);
  });
}
