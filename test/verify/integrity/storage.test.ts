import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configSchema } from '../../../src/config/schema.ts';
import { Git } from '../../../src/system/git/git.ts';
import { clearIntermediates } from '../../../src/verify/dotnet/intermediates.ts';
import { FactsStore, fingerprint } from '../../../src/verify/integrity/facts-store.ts';
import { withScratchCopy } from '../../../src/verify/scratch-copy.ts';
import { TreeFiles } from '../../../src/verify/tree-files.ts';
import { record } from '../../support/graph.ts';
import { createRepository, scratchFolder, writeFiles } from '../../support/repository.ts';
import { ledgerConfig } from '../../support/solution.ts';

test('the fingerprint follows the code and the settings that decide which tests run', () => {
  const of = (files, settings) =>
    fingerprint(
      { ids: new Map(Object.entries({ 'A.cs': '1', ...files })) },
      configSchema.parse(ledgerConfig(settings)),
    );
  expect(
    of({ 'README.md': '2', 'phases/a/index.json': '3', '.harness/config.json': '4' }, { acceptance: true }),
  ).toBe(of({}));
  expect(
    new Set([of({}), of({ 'A.cs': '2' }), of({ 'docs/B.cs': '2' }), of({}, { testFilter: 'A' })]).size,
  ).toBe(4);
});

test('the store keeps a bounded number of trees, and treats a damaged file as missing', async () => {
  const repository = createRepository();
  const store = new FactsStore(await Git.open(repository.root));
  for (let index = 0; index < 25; index++) await store.save(`key${index}`, { sdk: `8.0.${index}` });
  expect(readdirSync(repository.path('.git/harness/ledger'))).toHaveLength(20);
  expect(await store.load('key24')).toEqual({ sdk: '8.0.24' });

  const file = '.git/harness/ledger/key24.v5';
  repository.write({ [file]: repository.read(file).slice(0, -3) });
  expect(await store.load('key24')).toBeUndefined();
});

test("a tree's files read the same in every encoding", async () => {
  const text = '#pragma 한글\n';
  const files = {
    'a b.cs': text,
    'bom.cs': `\uFEFF${text}`,
    'wide.cs': Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'empty.cs': '',
  };
  const tree = await TreeFiles.list(await Git.open(createRepository(files).root), 'HEAD');
  expect([...(await tree.texts([...Object.keys(files), 'missing.cs'])).values()]).toEqual([
    text,
    text,
    text,
    '',
  ]);
});

test('a scratch copy holds the commit, and deleting it follows no link', async () => {
  const repository = createRepository({ 'src/A.cs': 'old' });
  repository.write({ 'src/A.cs': 'new' });
  const root = await withScratchCopy(await Git.open(repository.root), 'HEAD', async (copy) => {
    expect(readFileSync(join(copy.root, 'src/A.cs'), 'utf8')).toBe('old');
    symlinkSync(repository.path('src'), join(copy.root, 'link'), 'junction');
    return copy.root;
  });
  expect(existsSync(root)).toBe(false);
  expect(repository.git('status', '--short')).toBe(' M src/A.cs');
});

test('clearing obj/ spares tracked files, bin/ and whatever a link leads to', async () => {
  const root = scratchFolder();
  const files = ['A/obj/Debug/A.dll', 'A/obj/tracked.txt', 'A/bin/mine.db', 'data/precious.txt'];
  writeFiles(root, Object.fromEntries(files.map((file) => [file, 'x'])));
  symlinkSync(join(root, 'data'), join(root, 'A/obj/link'), 'junction');
  await clearIntermediates(root, [record('A/A.csproj')], new Set(['A/obj/tracked.txt']));
  expect(files.filter((file) => !existsSync(join(root, file)))).toEqual(['A/obj/Debug/A.dll']);
});
