import { expect, it } from 'vitest';
import { planFiles } from '../support/plans.ts';
import { createRepository } from '../support/repository.ts';

it('validate exits 0 for warnings and 4 for errors, from any folder and with no git on PATH', async () => {
  const repository = createRepository(planFiles({ contextFiles: [] }));
  const warned = await repository.harness(['validate', '.\\parser\\'], { cwd: 'phases', env: { PATH: '' } });
  expect(warned.exitCode).toBe(0);
  expect(warned.stdout).toContain('phases/parser/index.json:7:7: warning:');

  expect((await repository.harness(['new', 'export', 'write-csv', 'write-json'])).exitCode).toBe(0);
  const refused = await repository.harness(['validate', '--json']);
  expect(refused.exitCode).toBe(4);
  expect(JSON.parse(refused.stdout)).toMatchObject({
    ok: false,
    errorCount: 2,
    warningCount: 1,
    checked: ['parser', 'export'],
  });
});

it('status gives the steps and the next command as JSON', async () => {
  const repository = createRepository(planFiles({ status: 'error', error_message: 'CS0103' }));
  const { exitCode, stdout } = await repository.harness(['status', '--json']);
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: true,
    phases: [{ phase: 'parser', status: 'error', steps: [{ step: 0, name: 'parse', reason: 'CS0103' }] }],
    next: 'harness reset parser',
  });
});

it.each([
  [['stauts'], 'Did you mean `harness status`?'],
  [['check', 'parser', '--help'], 'Did you mean `harness validate`?'],
  [['status', '--jsno'], 'Did you mean --json?'],
  [['status', 'praser'], 'Did you mean parser?'],
])('%j exits 4 with a suggestion', async (args, suggestion) => {
  const { exitCode, stderr } = await createRepository(planFiles()).harness(args);
  expect(exitCode).toBe(4);
  expect(stderr).toContain(suggestion);
});

it('groups the commands by job, with a newcomer’s five first, and gives examples for each command', async () => {
  const repository = createRepository();
  expect((await repository.harness(['-h'])).stdout).toMatch(
    /START HERE\n +init [^]*^ +new [^]*^ +execute [^]*^ +status [^]*^ +report [^]*PLAN THE WORK[^]*MORE[^]*trx/m,
  );
  expect((await repository.harness(['help', 'new'])).stdout).toContain('EXAMPLES');
  for (const name of ['review', 'verify'])
    expect((await repository.harness(['help', name])).stdout).not.toMatch(/\|\s*[|\]]/);
  expect((await repository.harness(['help', 'execute'])).stdout).toContain(
    '$ harness execute PHASE... [FLAGS]\n',
  );
  const { default: manifest } = await import('../../oclif.manifest.json');
  const bare = Object.values(manifest.commands).filter(
    ({ hidden, summary, examples }) => !hidden && !(summary && examples?.length),
  );
  expect(bare.map(({ id }) => id)).toEqual([]);
});
