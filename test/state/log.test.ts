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
