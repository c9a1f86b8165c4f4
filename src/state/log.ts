import { join } from 'node:path';
import type { Entry } from '../journal/events.ts';
import { listRuns, readEntries } from '../journal/runs.ts';
import type { Git } from '../system/git/git.ts';
import { pause } from '../system/interruption.ts';
import { liveRuns } from './work-tree-lock.ts';

export type LogEntry = Entry & { run: string };

/** Where one attempt's files and checkpoints are. */
export interface LoggedAttempt {
  run: string;
  step: number;
  attempt: number;
  folder: string;
  before: string;
  /** Absent while the call runs. */
  after?: string;
}

export interface PhaseLog {
  ok: true;
  phase: string;
  events: LogEntry[];
  attempts: LoggedAttempt[];
}

const POLL_MS = 500;

/** The events of a phase's runs, oldest first. With `follow`, waits until no run of the phase is live. */
export async function readLog(
  git: Git,
  phase: string,
  { step, follow }: { step?: number; follow?: boolean },
  onEntry: (entry: LogEntry) => void,
): Promise<PhaseLog> {
  const log: PhaseLog = { ok: true, phase, events: [], attempts: [] };
  const seen = new Map<string, number>();
  for (let live = true; live;) {
    // Asked first, so that the last read comes after the run's last event.
    live = follow === true && (await liveRuns(git)).some((holder) => holder.phase === phase);
    const runs = await listRuns(git.stateDir, phase);
    // By its id, since a run prunes older ones as it ends.
    const lastRead = runs.findLastIndex(({ id }) => seen.has(id));
    for (const run of runs.slice(Math.max(0, lastRead))) {
      const entries = (await readEntries(run)).filter(({ seq }) => seq > (seen.get(run.id) ?? 0));
      seen.set(run.id, entries.at(-1)?.seq ?? seen.get(run.id) ?? 0);
      for (const entry of entries.filter((candidate) => concerns(candidate, step))) {
        const logged = { run: run.id, ...entry };
        log.events.push(logged);
        noteAttempt(log.attempts, logged, run.folder);
        onEntry(logged);
      }
    }
    if (live) await pause(POLL_MS);
  }
  return log;
}

function concerns(entry: Entry, step: number | undefined): boolean {
  return step === undefined || ('step' in entry && entry.step === step);
}

function noteAttempt(attempts: LoggedAttempt[], entry: LogEntry, runFolder: string): void {
  if (entry.type === 'call-started') {
    const { run, step, attempt, folder, checkpoint } = entry;
    attempts.push({ run, step, attempt, folder: join(runFolder, folder), before: `${checkpoint}/before` });
  } else if (entry.type === 'call-ended' || entry.type === 'call-lost') {
    const last = attempts.findLast(({ step }) => step === entry.step);
    if (last) last.after = last.before.replace(/before$/, 'after');
  }
}
