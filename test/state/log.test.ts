import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readLog } from '../../src/state/log.ts';
import { withWorkTreeLock } from '../../src/state/work-tree-lock.ts';
import { scratchFolder, writeFiles } from '../support/repository.ts';

function stateFolder() {
  const stateDir = scratchFolder();
  const writeRun = (id: string, events: object[]) =>
    writeFiles(stateDir, {
      [`runs/work/${id}/journal.jsonl`]: events
        .map((event, index) => `${JSON.stringify({ v: 1, seq: index + 1, ...event })}\n`)
        .join(''),
    });
  return { git: { stateDir, root: stateDir }, writeRun };
}

test('of calls side by side, only the one that ended has a checkpoint from after it', async () => {
  const { git, writeRun } = stateFolder();
  const started = (step) => ({ type: 'call-started', step, folder: '', checkpoint: `step${step}` });
  writeRun('1-0', [started(0), started(1), { type: 'call-ended', step: 0 }]);
  const { attempts } = await readLog(git, 'work', {}, () => {});
  expect(attempts.map(({ after }) => after)).toEqual(['step0/after', undefined]);
});

test('following a run reaches its end, although the run prunes older ones as it ends', async () => {
  const { git, writeRun } = stateFolder();
  const [started, ended] = [{ type: 'run-started' }, { type: 'run-ended' }];
  writeRun('1-0', [started, ended]);
  writeRun('2-0', [started]);
  let following: ReturnType<typeof readLog>;
  await withWorkTreeLock(git, { command: 'harness execute work', phase: 'work' }, async () => {
    await new Promise((resolve) => {
      following = readLog(git, 'work', { follow: true }, ({ run }) => run === '2-0' && resolve(run));
    });
    writeRun('2-0', [started, ended]);
    rmSync(join(git.stateDir, 'runs/work/1-0'), { recursive: true });
  });
  const { events } = await following;
  expect(events.map(({ run, seq }) => `${run}:${seq}`)).toEqual(['1-0:1', '1-0:2', '2-0:1', '2-0:2']);
});
