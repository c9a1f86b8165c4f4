import { describe, expect, it } from 'vitest';
import { validatePlans } from '../../src/plan/validate.ts';
import { CONFIG, CP949, folderWith, planFiles, STEP_TEXT } from '../support/plans.ts';

const validatePhase = async (root: string, phase: string) => (await validatePlans(root, phase)).diagnostics;

const INDEX = 'phases/parser/index.json';
const validate = (step: object, files = {}) =>
  validatePhase(folderWith({ ...planFiles(step), ...files }), 'parser');
const one = (severity: string, text: string) => [{ severity, message: expect.stringContaining(text) }];

it('finds nothing in a clean plan, with or without a top index', async () => {
  expect(await validate({})).toEqual([]);
  expect(await validate({}, { 'phases/index.json': null })).toEqual([]);
});

it('finds a cycle of phases once, in whichever index it is written', async () => {
  const root = folderWith({
    ...planFiles({}),
    'phases/index.json': { phases: [{ dir: 'parser', depends_on: 'export' }, { dir: 'export' }] },
    'phases/export/index.json': { depends_on: ['parser'], steps: [{ name: 'done', status: 'completed' }] },
  });
  expect((await validatePlans(root)).diagnostics).toMatchObject(one('error', 'parser → export → parser'));
});

describe('errors', () => {
  it.each([
    [{ status: 'in_progress' }, 'unknown step status'],
    [{ step: -1 }, 'not a step number'],
    [{ depends_on: [7] }, 'names step 7'],
    [{ depends_on: [0] }, 'steps depend on each other: 0 → 0'],
    [{ name: 'Parse it' }, 'kebab-case'],
    [{ name: undefined }, 'name is missing'],
    [{ step: 1 }, 'step1.md is missing'],
    [{ allow: ['everything'] }, 'does not know'],
    [{ context_files: 'docs/a.md' }, 'wrong kind'],
    [{ context_files: ['docs\notes.md'] }, 'single backslash'],
    [{ context_files: ['docs/*.md'] }, 'glob'],
    [{ context_files: ['https://example.com/a.md'] }, 'URL'],
    [{ context_files: ['../a.md'] }, 'leaves the repository'],
    [{ context_files: ['C:\\a.md'] }, 'absolute'],
    [{ context_files: ['docs/aux.md'] }, 'Windows cannot store'],
    [{ context_files: ['docs/gone.md'] }, 'does not exist'],
    [{ context_files: ['logo.png'] }, 'binary'],
    [{ context_files: ['old.md'] }, 'legacy code page'],
    [{ context_files: ['.env'] }, 'secrets'],
  ])('%j', async (step, text) => {
    const files = { 'logo.png': Buffer.from([0x89, 0, 0, 0]), 'old.md': CP949, '.env': 'A=1' };
    expect(await validate(step, files)).toMatchObject(one('error', text));
  });

  it.each([
    [{ [INDEX]: { steps: [{ name: 'a' }, { step: '0', name: 'b' }] } }, 'Duplicate step number 0'],
    [{ [INDEX]: '{"steps": [{"name": "a", "context_files": ["docs\\Guide.md"]}]}' }, 'single backslash'],
    [{ [INDEX]: [] }, 'The whole file'],
    [{ 'AGENTS.md': CP949 }, 'legacy code page'],
    [{ [INDEX]: null }, 'has no index.json'],
    [{ 'phases/index.json': '{' }, 'closing }'],
    [{ 'phases/parser/step0.md': 'TODO(harness): write' }, 'unfilled template'],
    [{ 'phases/parser/step0.md': '\n' }, 'empty'],
    [{ '.harness/config.json': null }, 'has no .harness/config.json'],
    [{ '.harness/config.json': { ...CONFIG, target: 'C:\\Ledger.sln' } }, 'absolute'],
  ])('%j', async (files, text) => {
    expect(await validate({}, files)).toMatchObject(one('error', text));
  });

  it('refuses a folder that cannot make a branch', async () => {
    const root = folderWith({
      ...planFiles(),
      'phases/my phase/index.json': { steps: [{ name: 'a' }] },
      'phases/my phase/step0.md': STEP_TEXT,
    });
    expect(await validatePhase(root, 'my phase')).toMatchObject(one('error', 'branch feat-my phase'));
  });
});

describe('warnings', () => {
  const exclude = [{ path: 'src/Gone.cs', reason: 'Wiring' }];
  it.each([
    [{ contextFiles: [] }, {}, '"contextFiles"'],
    [{ context_files: ['docs/guide.md'] }, { 'docs/Guide.md': 'x' }, 'letter case'],
    [{}, { 'phases/parser/step0.md': 'Do it.' }, 'no Acceptance Criteria'],
    [{}, { '.harness/config.json': { ...CONFIG, tdd: { exclude } } }, 'src/Gone.cs, which does not exist'],
    [{}, { [INDEX]: { steps: [] } }, 'no steps'],
    [{}, { [INDEX]: { depends_on: 'lexer', steps: [{ name: 'a' }] } }, 'names lexer, which is not a phase'],
    [{}, { 'phases/index.json': { phases: [{ dir: 'parser', depends_on: ['lexer'] }] } }, 'names lexer'],
  ])('%j %j', async (step, files, text) => {
    expect(await validate(step, files)).toMatchObject(one('warning', text));
  });

  it('only warns of a missing context file that an earlier step names', async () => {
    const files = {
      [INDEX]: { steps: [{ name: 'a' }, { name: 'b', context_files: ['docs/design.md'] }] },
      'phases/parser/step0.md': `Write docs/design.md.\n${STEP_TEXT}`,
      'phases/parser/step1.md': STEP_TEXT,
    };
    expect(await validate({}, files)).toMatchObject(one('warning', 'does not exist yet'));
  });
});

it('bounds the work for generated nonsense', async () => {
  expect(await validate({ context_files: ['a/'.repeat(200_000)] })).toMatchObject(
    one('error', 'longer than'),
  );
  expect(await validate({ context_files: Array(5000).fill(1) })).toHaveLength(1000);
  expect(await validate({}, { [INDEX]: `{${'"a": 1,'.repeat(5000)}}` })).toHaveLength(1000);
  const backticks = { 'phases/parser/step0.md': `${'`'.repeat(1_000_000)} x\`` };
  expect(await validate({}, backticks)).toMatchObject(one('warning', 'no Acceptance Criteria'));
});

it('does not nag about history', async () => {
  const step = {
    step: 7,
    status: 'completed',
    name: 'Old Step',
    context_files: ['gone.md'],
    contextFile: 1,
    permissions: {},
  };
  expect(await validate(step)).toEqual([]);
});

it('reports every problem in one pass, in the order of each file', async () => {
  const index = `{ "steps": [
  { "name": "a", "context_files": ["gone.md"], "status": "done" },
  { "name": "b", "name": "b" }
] }`;
  const found = await validate(
    {},
    { [INDEX]: index, '.harness/config.json': { version: 2, target: 'a.sln' } },
  );
  expect(found.map(({ file, line, column }) => `${file}:${line}:${column}`)).toEqual([
    '.harness/config.json:1:1',
    `${INDEX}:2:36`,
    `${INDEX}:2:58`,
    `${INDEX}:3:3`,
    `${INDEX}:3:18`,
  ]);
});

it("keeps another phase's faults out of this phase, and in the whole", async () => {
  const root = folderWith({
    ...planFiles(),
    'phases/index.json': {
      phases: [{ dir: 'parser', status: 'skipped' }, { dir: 'later' }, { dir: 'con' }, {}],
    },
    'phases/broken/index.json': '{',
  });
  expect(await validatePhase(root, 'parser')).toEqual([]);
  expect((await validatePlans(root)).diagnostics).toMatchObject([
    ...one('warning', 'no folder yet'),
    ...one('error', 'Windows cannot store'),
    ...one('error', 'dir is missing'),
    ...one('error', 'closing }'),
  ]);
});
