import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readStepFile } from '../../src/plan/step-file.ts';
import { validatePlans } from '../../src/plan/validate.ts';
import { addSteps } from '../../src/setup/new-phase.ts';
import { CONFIG, folderWith, planFiles } from '../support/plans.ts';
import { writeFiles } from '../support/repository.ts';

const validatePhase = async (root: string, phase: string) => (await validatePlans(root, phase)).diagnostics;

const read = (root: string, file: string) => readFileSync(join(root, file), 'utf8');

it('creates a phase that cannot run until its goal is written, and is clean afterwards', async () => {
  const root = folderWith({ '.harness/config.json': { ...CONFIG, testProjects: ['my tests/T.csproj'] } });
  await addSteps(root, '.\\phases\\parser\\', ['parse']);
  expect(JSON.parse(read(root, 'phases/index.json'))).toEqual({
    phases: [{ dir: 'parser', status: 'pending' }],
  });
  expect(await validatePhase(root, 'parser')).toMatchObject([
    { severity: 'error', file: 'phases/parser/step0.md', line: 5 },
  ]);

  const { text, acceptance } = await readStepFile(root, 'parser', 0);
  expect(acceptance.script).toBe("dotnet test 'my tests/T.csproj'");
  writeFiles(root, { 'phases/parser/step0.md': text.replace(/^TODO.*/m, 'Parse amounts.') });
  expect(await validatePhase(root, 'parser')).toEqual([]);
});

it('appends to a finished phase, reopens it, and keeps a step file that is there', async () => {
  const root = folderWith({
    'phases/index.json': { phases: [{ dir: 'parser', status: 'completed', completed_at: 'then' }] },
    'phases/parser/index.json':
      '{\n  "completed_at": "then",\n  "steps": [\n    { "step": 1, "status": "completed" } // old\n  ]\n}',
    'phases/parser/step2.md': 'Mine.',
  });
  expect(await addSteps(root, 'Parser', ['b'])).toMatchObject({
    phase: 'parser',
    created: false,
    steps: [{ kept: true }],
  });
  expect(read(root, 'phases/parser/step2.md')).toBe('Mine.');
  expect(read(root, 'phases/parser/index.json')).toBe(
    '{\n  "steps": [\n    { "step": 1, "status": "completed" }, // old\n    { "step": 2, "name": "b", "status": "pending", "context_files": [] }\n  ]\n}',
  );
  expect(JSON.parse(read(root, 'phases/index.json')).phases).toEqual([{ dir: 'parser', status: 'pending' }]);
});

it.each([
  ['con', ['a'], 'Windows cannot store'],
  ['../out', ['a'], 'cannot name a phase'],
  ['Index.json', ['a'], 'The top index has that name'],
  ['my phase', ['a'], 'branch'],
  ['fresh', ['a', 'ParseDates'], 'kebab-case'],
  ['fresh', ['a', 'a'], 'two steps named a'],
  ['parser', ['parse'], 'two steps named parse'],
])('refuses %s %j and writes nothing', async (phase, names, cause) => {
  const root = folderWith(planFiles());
  await expect(addSteps(root, phase, names)).rejects.toMatchObject({
    kind: 'usage',
    message: expect.stringContaining(cause),
  });
  expect(['phases/fresh', 'phases/parser/step1.md'].filter((path) => existsSync(join(root, path)))).toEqual(
    [],
  );
});

it('writes nothing while the top index is broken', async () => {
  const root = folderWith({ 'phases/index.json': '{' });
  await expect(addSteps(root, 'parser', ['a'])).rejects.toThrow('phases/index.json has 1 error');
  expect(existsSync(join(root, 'phases/parser'))).toBe(false);
});
