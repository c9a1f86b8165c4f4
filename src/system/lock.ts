import { randomUUID } from 'node:crypto';
import { mkdir, rename, rmdir } from 'node:fs/promises';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { errorCode, HarnessError } from './errors.ts';
import { retryWhileLocked } from './file-locks.ts';
import { exists, listIfExists, remove } from './files.ts';
import {
  endOrphansOf,
  type HeldLock,
  isAlive,
  isSilent,
  keepCurrent,
  type LockHolder,
  readHolder,
  seemsAlive,
  thisHolder,
  type LockPurpose,
  writeHolder,
} from './lock-holder.ts';
import { keepAwake } from './process/kernel32.ts';
import { endRunLeftovers } from './process/tree.ts';

export type { HeldLock, LockHolder };

export interface Lock {
  /** The holder's own folder, which goes with it. */
  place: string;
  /** Set if the last holder died, with how many of its processes had to be ended. */
  crash?: { orphansEnded: number };
}

const MOST_TRIES = 50;
// Another process took the number, or was just tidying the folder away.
const LOST_RACE = new Set(['ENOTEMPTY', 'EEXIST', 'ENOENT']);

/** One process may run several phases at once. */
let locksHeld = 0;

export async function withLock<T>(
  folder: string,
  purpose: LockPurpose,
  use: (lock: Lock) => Promise<T>,
): Promise<T> {
  const holder = await thisHolder(purpose);
  const lock = await acquire(folder, holder);
  const stopUpdating = keepCurrent(lock.place, holder);
  locksHeld++;
  keepAwake(true);
  try {
    return await use(lock);
  } finally {
    if (--locksHeld === 0) {
      keepAwake(false);
      await endRunLeftovers();
    }
    stopUpdating();
    await remove(lock.place);
    await removeEmptyFolders(folder, 3);
  }
}

/** Who holds the lock, if anyone does. Writes nothing. */
export async function lockHolder(folder: string): Promise<HeldLock | undefined> {
  return findHolder(folder, await listNumbers(folder), seemsAlive);
}

/**
 * Takes the lock that a folder stands for. Each holder is a numbered folder in it, put there whole by a
 * rename, so that of all who find the same dead holder only one can take the next number.
 */
async function acquire(folder: string, holder: LockHolder): Promise<Lock> {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const numbers = await listNumbers(folder);
    const current = await findHolder(folder, numbers, isAlive);
    if (current) throw heldBy(current, folder);
    const number = Math.max(0, ...numbers) + 1;
    const place = join(folder, String(number));
    if (!(await occupy(place, holder))) continue;
    // The list may have gone stale while this process was held up.
    const others = (await listNumbers(folder)).filter((other) => other !== number);
    if (await findHolder(folder, others, isAlive)) await remove(place);
    else return { place, crash: await clearDead(folder, others) };
  }
  throw new HarnessError('environment', `Could not take the lock ${folder}.`, 'Run the command again.');
}

function heldBy(holder: HeldLock, folder: string): HarnessError {
  const { command, pid, host, since } = holder;
  return new HarnessError(
    'environment',
    `Another run holds this work tree: \`${command}\`, process ${pid} on ${host}, since ${since}.`,
    host === hostname() && !isSilent(holder)
      ? 'Wait for it to end, then run the command again.'
      : `If it is not running there, delete ${folder}.`,
  );
}

async function occupy(place: string, holder: LockHolder): Promise<boolean> {
  const draft = join(dirname(place), `draft-${randomUUID()}`);
  try {
    await mkdir(draft, { recursive: true });
    await writeHolder(draft, holder);
    // Windows says EPERM both when the place is taken and while a virus scanner reads the new file.
    return await retryWhileLocked(async () => {
      if (await exists(place)) return false;
      await rename(draft, place);
      return true;
    });
  } catch (error) {
    if (LOST_RACE.has(errorCode(error) ?? '')) return false;
    throw error;
  } finally {
    await remove(draft);
  }
}

async function clearDead(folder: string, numbers: number[]): Promise<Lock['crash']> {
  let orphansEnded = 0;
  for (const number of numbers) {
    const place = join(folder, String(number));
    const holder = await readHolder(place);
    if (holder) orphansEnded += await endOrphansOf(holder);
    await remove(place);
  }
  return numbers.length > 0 ? { orphansEnded } : undefined;
}

/** A run that was refused leaves nothing behind, not even the state folder. */
async function removeEmptyFolders(folder: string, levels: number): Promise<void> {
  try {
    await rmdir(folder);
  } catch {
    return;
  }
  if (levels > 1) await removeEmptyFolders(dirname(folder), levels - 1);
}

async function listNumbers(folder: string): Promise<number[]> {
  return (await listIfExists(folder)).filter((name) => /^\d+$/.test(name)).map(Number);
}

async function findHolder(
  folder: string,
  numbers: number[],
  counts: (holder: HeldLock) => Promise<boolean>,
): Promise<HeldLock | undefined> {
  for (const number of numbers) {
    const holder = await readHolder(join(folder, String(number)));
    if (holder && (await counts(holder))) return holder;
  }
  return undefined;
}
