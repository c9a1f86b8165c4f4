import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { orElse } from '../errors.ts';

const GRACE_MS = 1000;
const GIVE_UP_MS = 2500;

/** False if there is no such process or group. Signal 0 only asks. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  return orElse<boolean>(() => process.kill(pid, name), false);
}

/** Ends every process whose environment holds the mark: a stranger that reused an id never does. */
export async function endMarkedProcesses(mark: string): Promise<number> {
  const asked = new Set<number>();
  const started = Date.now();
  for (let pids = await findMarked(mark); pids.length > 0; pids = await findMarked(mark)) {
    const waited = Date.now() - started;
    if (waited > GIVE_UP_MS) break;
    for (const pid of pids) {
      // SIGTERM first, so that git removes its lock files.
      if (waited > GRACE_MS) signal(pid, 'SIGKILL');
      else if (!asked.has(pid)) signal(pid, 'SIGTERM');
      asked.add(pid);
    }
    await sleep(20);
  }
  return asked.size;
}

/** What tells a live process from an earlier one with the same id. Undefined if there is none. */
export async function processBirth(pid: number): Promise<string | undefined> {
  if (process.platform !== 'linux') {
    return (await ps(['-o', 'lstart=', '-p', String(pid)])).trim() || undefined;
  }
  const stat = readProc(`${pid}/stat`);
  const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!stat || state === 'Z') return undefined;
  return `${readProc('sys/kernel/random/boot_id').trim()}/${fields[18]}`;
}

async function findMarked(mark: string): Promise<number[]> {
  if (process.platform === 'linux') {
    return readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name) && readProc(`${name}/environ`).includes(mark))
      .map(Number);
  }
  return (await ps(['-axEww', '-o', 'pid=,command=']))
    .split('\n')
    .filter((line) => line.includes(mark))
    .map((line) => Number.parseInt(line, 10));
}

/** Empty if the process has ended, or is another user's. */
function readProc(name: string): string {
  return orElse(() => readFileSync(`/proc/${name}`, 'latin1'), '');
}

async function ps(args: string[]): Promise<string> {
  const { execa } = await import('execa');
  return (await execa('/bin/ps', args, { reject: false, cleanup: false, env: { LC_ALL: 'C', TZ: 'UTC' } }))
    .stdout;
}
