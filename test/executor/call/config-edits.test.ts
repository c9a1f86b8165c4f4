import { expect, test } from 'vitest';
import { parseConfig } from '../../../src/config/load.ts';
import { currentConfig, keepPermittedEdits } from '../../../src/executor/call/config-edits.ts';
import { createRepository, scratchFolder, writeFiles } from '../../support/repository.ts';

const config = (fields: object = {}) =>
  Buffer.from(JSON.stringify({ version: 2, target: 'A.sln', testProjects: ['A/A.csproj'], ...fields }));

function folderWith(...files) {
  const root = scratchFolder();
  writeFiles(root, Object.fromEntries(files.map((file) => [file, ''])));
  return root;
}

test.each([
  ['a config that is gone', undefined],
  ['a config that is broken', Buffer.from('{"version":')],
  ['a test project that is no project', config({ testProjects: ['A/A.csproj', 'Other.sln'] })],
  ['a test project outside', config({ testProjects: ['A/A.csproj', '../B/B.csproj'] })],
  ['another target while the old one is there', config({ target: 'B.sln' })],
  ['a test project less', config({ testProjects: [] })],
])('%s is undone', (_, after) => {
  expect(keepPermittedEdits(folderWith('A.sln', 'B.sln'), config(), after, ['A.sln'])).toEqual({
    bytes: config(),
    edits: [],
    overstepped: true,
  });
});

test('a test project whose file is gone may give way to its new path', () => {
  const [before, after] = ['A', 'Moved'].map((name) =>
    config({ testProjects: [`${name}/A.csproj`, 'B/B.csproj'] }),
  );
  const { bytes, overstepped } = keepPermittedEdits(folderWith(), before, after, ['A/A.csproj']);
  expect([parseConfig(bytes).config.testProjects, overstepped]).toEqual([
    ['B/B.csproj', 'Moved/A.csproj'],
    false,
  ]);
});

test.each([
  ['A.slnx', 'A.slnx'],
  ['src\\Renamed.sln', 'src/Renamed.sln'],
  ['../A.sln', 'A.sln'],
  ['Missing.sln', 'A.sln'],
])('where the solution is gone, the target %s becomes %s', (target, expected) => {
  const root = folderWith('A.slnx', 'src/Renamed.sln');
  const { bytes, overstepped } = keepPermittedEdits(root, config(), config({ target }), []);
  expect([parseConfig(bytes).config.target, overstepped]).toEqual([expected, expected === 'A.sln']);
});

test('a run takes only the additions and the moves from a config that changed under it', async () => {
  const exclude = [{ path: 'src/A.cs', reason: 'Wiring' }];
  const edits = {
    target: 'B.sln',
    testProjects: ['B/B.csproj'],
    docsPaths: ['**'],
    tdd: { exclude, pairing: 'report' },
  };
  const repository = createRepository({
    'A.sln': '',
    'A/A.csproj': '',
    '.harness/config.json': config(edits).toString(),
  });
  const before = parseConfig(config()).config;
  const expected = { ...before, tdd: { ...before.tdd, exclude } };

  expect(await currentConfig(repository.root, before)).toEqual({
    ...expected,
    testProjects: ['A/A.csproj', 'B/B.csproj'],
  });
  repository.write({ 'A.sln': null, A: null });
  expect(await currentConfig(repository.root, before)).toEqual({
    ...expected,
    target: 'B.sln',
    testProjects: ['B/B.csproj'],
  });
});
