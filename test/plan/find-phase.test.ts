import { expect, it } from 'vitest';
import { findPhase, listPhases } from '../../src/plan/find-phase.ts';
import { phaseNameOf } from '../../src/plan/phase-name.ts';
import { folderWith } from '../support/plans.ts';

it.each([
  'add-parser',
  'add-parser/',
  'phases/add-parser',
  '.\\phases\\add-parser\\',
  '../phases/add-parser/index.json',
  'C:\\repo\\phases\\add-parser',
])('reads %s as a folder name', (typed) => expect(phaseNameOf(typed)).toBe('add-parser'));

it('finds the real name, and suggests one for a slip', async () => {
  const root = folderWith({ 'phases/add-parser/index.json': {}, 'phases/0-mvp/index.json': {} });
  expect(await findPhase(root, 'Add-Parser')).toBe('add-parser');
  await expect(findPhase(root, 'add-praser')).rejects.toMatchObject({
    kind: 'usage',
    remedy: 'Did you mean add-parser?',
  });
  await expect(findPhase(root, 'mvp')).rejects.toMatchObject({ remedy: 'Did you mean 0-mvp?' });
  await expect(findPhase(root, '..')).rejects.toMatchObject({
    remedy: expect.stringContaining('0-mvp, add-parser'),
  });
});

it('lists the listed phases that have a folder, then the others by number', async () => {
  const root = folderWith({
    'phases/index.json': { phases: [{ dir: 'z' }, { dir: 'later' }, { dir: 'phases/a' }] },
    ...Object.fromEntries(['a', 'z', '10-x', '9-x'].map((name) => [`phases/${name}/index.json`, {}])),
    'phases/notes/readme.md': 'Not a phase.',
  });
  expect(await listPhases(root)).toEqual(['z', 'a', '9-x', '10-x']);
});

it('takes the raw output that another branch left behind for no phase', async () => {
  const root = folderWith({ 'phases/parser/step0-output.json': {} });
  await expect(findPhase(root, 'parser')).rejects.toThrow('There is no phase "parser"');
});
