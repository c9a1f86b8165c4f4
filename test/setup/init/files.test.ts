import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { writeMissingFiles } from '../../../src/setup/init/files.ts';
import { Git } from '../../../src/system/git/git.ts';
import { createRepository } from '../../support/repository.ts';

it.each([
  ['src/App.csproj', ['dotnet build src/App.csproj', 'dotnet test tests/T.csproj']],
  ['All.slnx', ['dotnet test tests/T.csproj']],
])('for the target %s, gives the agent commands that work', async (target, commands) => {
  const repository = createRepository({ 'README.md': 'Ledger' });
  const config = Buffer.from(JSON.stringify({ version: 2, target, testProjects: ['tests/T.csproj'] }));
  await writeMissingFiles(await Git.open(repository.root), { target, config, globalJson: {} });
  expect(readFileSync(repository.path('AGENTS.md'), 'utf8').match(/dotnet [^`]+/g)).toEqual(commands);
});
