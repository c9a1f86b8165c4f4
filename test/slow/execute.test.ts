import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { completes, CONFIG, expectExecute, failureIn, planFiles, useCommandAgent } from '../support/phase.ts';
import { createRepository } from '../support/repository.ts';
import {
  ADDS,
  ledgerSolution,
  MONEY_TESTS,
  PRODUCT,
  solutionFile,
  testClass,
  TESTS,
} from '../support/solution.ts';

test('a step may move a test project, and its tests must move with it', async () => {
  const repository = createRepository({ ...ledgerSolution(), ...planFiles([{}]) });
  const moved = (path) => path.replaceAll('Ledger.Tests', 'Ledger.UnitTests');
  useCommandAgent(repository, []);
  const move = {
    'tests/Ledger.Tests': null,
    [moved(TESTS)]: repository.read(TESTS),
    'Ledger.sln': solutionFile([PRODUCT, moved(TESTS)]),
    [CONFIG]: { ...repository.readJson(CONFIG), testProjects: [moved(TESTS)] },
  };
  const agent = useCommandAgent(repository, [
    completes(0, { ...move, [moved(MONEY_TESTS)]: testClass('MoneyTests', [ADDS]) }),
    completes(0, { [moved(MONEY_TESTS)]: repository.read(MONEY_TESTS) }),
  ]);
  await expectExecute(repository, 0);
  expect(failureIn(agent.calls()[1].prompt)).toContain('Negates');
  expect(repository.readJson(CONFIG).testProjects).toEqual([moved(TESTS)]);
});

test('a step may migrate the solution, and no project may be lost on the way', async () => {
  const TOOL = 'src/Tool/Tool.csproj';
  const files = ledgerSolution();
  const repository = createRepository({
    ...files,
    [TOOL]: files[PRODUCT],
    'src/Tool/Options.cs': 'namespace Tool;\n\npublic record Options(string Name);\n',
    'Ledger.sln': solutionFile([PRODUCT, TOOL, TESTS]),
    ...planFiles([{}, {}]),
  });
  const slnx = (...projects) => ({
    'Ledger.slnx': `<Solution>${projects.map((path) => `<Project Path="${path}" />`).join('')}</Solution>`,
  });
  useCommandAgent(repository, []);
  const migrate = { 'Ledger.sln': null, [CONFIG]: { ...repository.readJson(CONFIG), target: 'Ledger.slnx' } };
  const agent = useCommandAgent(repository, [
    completes(0, { ...migrate, ...slnx(PRODUCT, TESTS) }),
    completes(0, { 'Ledger.sln': repository.read('Ledger.sln') }),
    completes(0, { 'Ledger.sln': null, ...slnx(PRODUCT, TOOL, TESTS) }),
    completes(1, { 'docs/notes.md': 'Notes' }),
  ]);
  await expectExecute(repository, 0);
  expect(failureIn(agent.calls()[1].prompt)).toContain('src/Tool/Options.cs is no longer compiled');
  expect(failureIn(agent.calls()[2].prompt)).toContain('Ledger.sln is still there');
  expect(agent.calls()[3].prompt).toContain('Ledger.slnx');
  expect(repository.readJson(CONFIG).target).toBe('Ledger.slnx');
});

test("a run's builds use a compiler server of their own, which no agent can have started", async () => {
  const repository = createRepository({ ...ledgerSolution(), ...planFiles([{}]) });
  const log = join(repository.folder, 'compiler-servers.txt');
  const target = `<Project><Target Name="Log" AfterTargets="CoreCompile" Condition="'$(MSBuildProjectName)' == 'Ledger'">
    <WriteLinesToFile File="${log}" Lines="[$(SharedCompilationId)]" /></Target></Project>`;
  repository.write({ 'Directory.Build.targets': target });
  repository.commit('Log the compiler server');
  useCommandAgent(repository, [completes(0, { 'docs/notes.md': 'Notes' })]);
  await expectExecute(repository, 0);
  expect(readFileSync(log, 'utf8')).toMatch(/^(\[harness-\d+\]\s+)+$/);
});
