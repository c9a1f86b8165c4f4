import { renameSync, writeFileSync } from 'node:fs';
import { stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { timestamp } from './clock.ts';
import { readTextOrEmpty, unlessMissing } from './files.ts';
import { parseJson } from './json.ts';
import { isWindows } from './platform.ts';
import { processBirth } from './process/posix.ts';
import { type ChildProcesses, children, endOrphans, watchChildren } from './process/tree.ts';
import { hasExited, isSameProcess } from './process/windows.ts';

/** Who holds a lock, as the file in the holder's folder says. */
export interface LockHolder {
  version: 1;
  pid: number;
  host: string;
  /** Tells this process from a later one with the same id. */
  birth: string;
  since: string;
  /** What it is doing, as a person would type it. */
  command: string;
  /** Absent while the planner has yet to name one. */
  phase?: string;
  root: string;
  /** The child processes, under the key that stored locks have. */
  brood: ChildProcesses;
}

export interface HeldLock extends LockHolder {
  /** The holder's own folder, which goes with it. */
  place: string;
  lastHeartbeat: number;
}

export type LockPurpose = Pick<LockHolder, 'command' | 'phase' | 'root'>;

const HOLDER_FILE = 'holder.json';
const HEARTBEAT_MS = 5000;

export async function thisHolder(purpose: LockPurpose): Promise<LockHolder> {
  const birth = isWindows ? String(Math.round(performance.timeOrigin)) : await processBirth(process.pid);
  return {
    version: 1,
    pid: process.pid,
    host: hostname(),
    birth: birth ?? '',
    since: timestamp(),
    ...purpose,
    brood: children,
  };
}

export function writeHolder(place: string, holder: LockHolder): Promise<void> {
  return writeFile(join(place, HOLDER_FILE), JSON.stringify(holder));
}

/** Writes the holder again at each heartbeat and whenever its children change. Returns what stops that. */
export function keepCurrent(place: string, holder: LockHolder): () => void {
  const file = join(place, HOLDER_FILE);
  const rewrite = (): void => {
    try {
      writeFileSync(`${file}.new`, JSON.stringify(holder));
      renameSync(`${file}.new`, file);
    } catch {
      // This only helps a later run to find orphans, and the next heartbeat tries again.
    }
  };
  const heartbeat = setInterval(rewrite, HEARTBEAT_MS).unref();
  const unwatch = watchChildren(rewrite);
  return () => {
    clearInterval(heartbeat);
    unwatch();
  };
}

export async function readHolder(place: string): Promise<HeldLock | undefined> {
  const file = join(place, HOLDER_FILE);
  // Only a power cut leaves it half written, and that ended its holder too.
  const holder = parseJson(await readTextOrEmpty(file)) as LockHolder | undefined;
  return holder && { ...holder, place, lastHeartbeat: (await unlessMissing(stat(file)))?.mtimeMs ?? 0 };
}

/** When it cannot be told, a holder counts as alive. */
export async function isAlive({ pid, host, birth }: LockHolder): Promise<boolean> {
  if (host !== hostname()) return true;
  return isWindows ? isSameProcess(pid, Number(birth)) : (await processBirth(pid)) === birth;
}

/** For commands that ask again and again: on Windows, isAlive starts PowerShell. */
export async function seemsAlive(holder: HeldLock): Promise<boolean> {
  return (isWindows && !isSilent(holder) && !hasExited(holder.pid)) || isAlive(holder);
}

export function isSilent({ lastHeartbeat }: HeldLock): boolean {
  return Date.now() - lastHeartbeat > 3 * HEARTBEAT_MS;
}

/** Ends what a dead holder left running, and returns how many processes that was. */
export function endOrphansOf(holder: HeldLock): Promise<number> {
  return endOrphans(holder.brood, holder.lastHeartbeat + HEARTBEAT_MS);
}
