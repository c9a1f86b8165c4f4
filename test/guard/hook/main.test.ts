import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readAudit } from '../../../src/guard/audit.ts';
import { hookCommandLine } from '../../../src/guard/hook/command-line.ts';
import { answerTo } from '../../../src/guard/hook/main.ts';
import { fireHook } from '../../../src/guard/self-test.ts';
import { describeSession } from '../../../src/guard/session.ts';
import { guardedRepository, toolCall } from '../../support/guard-session.ts';
import { CONFIG, planFiles } from '../../support/plans.ts';
import { pwshPath } from '../../support/powershell.ts';

const bash = (command) => toolCall('Bash', { command });
const denial = (reason) => ({
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining(reason),
  },
});
const answer = ({ env }, event) => answerTo(() => JSON.stringify(event), env.HARNESS_GUARD_SESSION);

test('the built hook is silent on harmless work, and denies in the exact shape that agents take', async () => {
  const { repository, open, hook } = await guardedRepository();
  const { env } = await open();
  repository.write({ '.harness/config.json': { ...CONFIG, guard: { allowedHosts: ['example.com'] } } });
  expect(await hook(env, bash('dotnet build'))).toBeUndefined();
  expect(await hook(env, bash('curl https://example.com'))).toEqual(denial('floor/egress'));
});

test('it denies when it cannot read its input or its session', async () => {
  const { open, hook } = await guardedRepository();
  const { env } = await open();
  for (const event of ['', 'null', toolCall('Bash', {})])
    expect(await hook(env, event)).toEqual(denial('could not rule'));
  for (const input of [undefined, null, { command: ['ls'] }])
    expect(await answer({ env }, { cwd: '/', ...toolCall('Bash', input) })).toEqual(denial('has no command'));
  expect(await hook({}, bash('ls'))).toEqual(denial('HARNESS_GUARD_SESSION is not set'));
  const session = JSON.parse(readFileSync(env.HARNESS_GUARD_SESSION, 'utf8'));
  for (const change of [{ version: 2 }, { policy: null }, { scope: null }, { messages: null }]) {
    writeFileSync(env.HARNESS_GUARD_SESSION, JSON.stringify({ ...session, ...change }));
    expect(await answer({ env }, { cwd: '/', ...bash('ls') })).toEqual(denial('not of version 1'));
  }
});

test('a code cache that is whole, cut short or not one at all changes no answer', async () => {
  const { open, hook } = await guardedRepository();
  const { env } = await open();
  await hook(env, bash('ls'));
  const cache = readFileSync(env.HARNESS_GUARD_CACHE);
  for (const content of [cache, cache.subarray(0, 1000), 'x']) {
    writeFileSync(env.HARNESS_GUARD_CACHE, content);
    expect(await hook(env, bash('git push -f'))).toEqual(denial('force-push'));
  }
});

test('hooks that run side by side never exceed the use limit', async () => {
  const { open, hook, approve } = await guardedRepository([
    { host: 'example.com', reason: 'Rates', uses: 3 },
  ]);
  await approve();
  const { env } = await open();
  const answers = await Promise.all(
    Array.from({ length: 10 }, () => hook(env, bash('curl https://example.com'))),
  );
  expect(answers.filter((it) => it === undefined)).toHaveLength(3);
});

test("Claude Code's tools are ruled on as well", async () => {
  const { git, repository, open } = await guardedRepository();
  const session = await open();
  const ask = (tool, input) => answer(session, { cwd: git.root, ...toolCall(tool, input) });
  const [secret, config] = [repository.path('.env'), repository.path('.harness/config.json')];
  expect(await ask('PowerShell', { command: 'gc .env' })).toEqual(denial('floor/secret-read'));
  expect(await ask('Read', { file_path: secret })).toEqual(denial('floor/secret-read'));
  expect(await ask('Grep', { pattern: 'a', path: secret })).toEqual(denial('floor/secret-read'));
  expect(await ask('Grep', { pattern: '.env' })).toBeUndefined();
  expect(await ask('Write', { file_path: 'phases/index.json', content: '' })).toEqual(denial('locked/state'));
  expect(await ask('NotebookEdit', { notebook_path: '../a.ipynb' })).toEqual(denial('outside-write'));
  expect(
    await ask('Edit', { file_path: config, old_string: '"a"]', new_string: '"a", "b"]' }),
  ).toBeUndefined();
  const edits = [{ old_string: '"Debug"', new_string: '"Release"' }];
  expect(await ask('MultiEdit', { file_path: config, edits })).toEqual(denial('locked/state'));
});

test('the self-test passes without a record, and fails when the hook cannot start', async () => {
  const { git, config } = await guardedRepository();
  await fireHook(git, config);
  expect(readAudit(git.stateDir)).toEqual([]);
  process.env.NODE_OPTIONS = '--require=./missing.cjs';
  await expect(fireHook(git, config)).rejects.toMatchObject({
    kind: 'environment',
    message: expect.stringContaining('missing.cjs'),
    remedy: expect.stringContaining('--no-guard'),
  });
});

const selfApproval = (decision) =>
  JSON.stringify({ hookSpecificOutput: { permissionDecision: decision, reason: 'locked/self-approval' } });

test.each([
  ['says nothing', '', 0],
  ['names the rule but allows', selfApproval('allow'), 0],
  ['denies for another reason', '{"permissionDecision":"deny"}', 0],
  ['denies and then fails', selfApproval('deny'), 1],
])('the self-test fails when the hook %s', async (_, output, exitCode) => {
  const { git, config, repository } = await guardedRepository();
  const script = `require('fs').writeSync(1, ${JSON.stringify(output)}); process.exit(${exitCode})`;
  repository.write({ 'stand-in.cjs': script });
  process.env.NODE_OPTIONS = '--require=./stand-in.cjs';
  await expect(fireHook(git, config)).rejects.toThrow(`must deny: ${output || 'it let the call through'}`);
});

test("a session reads the Bash tool with the agent's shell", async () => {
  const { git, config } = await guardedRepository();
  const request = { git, config, role: 'implementer' };
  expect((await describeSession(request)).shell).toBe('bash');
  expect((await describeSession({ ...request, shell: 'powershell' })).shell).toBe('powershell');
});

test('a warning lets the call run, and a folder is judged by where its link leads', async () => {
  const { git, repository, open } = await guardedRepository();
  const session = await open();
  expect(await answer(session, { cwd: git.root, ...bash('touch Dockerfile') })).toEqual({
    hookSpecificOutput: {
      hookEventName: 'PreToolUse',
      additionalContext: expect.stringContaining('ci-file'),
    },
  });
  symlinkSync(repository.env.HOME, repository.path('link'), 'junction');
  expect(await answer(session, { cwd: repository.path('link'), ...bash('touch ../a') })).toEqual(
    denial('outside-write'),
  );
});

test("the hook's command line survives odd paths", () => {
  expect(hookCommandLine(false, '/a b/node', "/it's/hook.js")).toBe(
    String.raw`'/a b/node' '/it'\''s/hook.js'`,
  );
  expect(hookCommandLine(true, '', 'C:\\a b\\hook.js')).toBe('node "C:\\a b\\hook.js"');
  expect(hookCommandLine(true, '', "C:\\$it's\\hook.js")).toBe("node 'C:\\$it''s\\hook.js'");
});

test('PowerShell starts the hook by the line that Windows gets, and passes the event on', async () => {
  const { git, repository, open } = await guardedRepository();
  const output = execFileSync(
    pwshPath(),
    ['-NoProfile', '-NonInteractive', '-Command', hookCommandLine(true)],
    {
      env: { ...repository.env, ...(await open()).env, POWERSHELL_TELEMETRY_OPTOUT: '1' },
      input: JSON.stringify({ cwd: git.root, ...bash('cat 비밀/.env') }),
      encoding: 'utf8',
    },
  );
  expect(JSON.parse(output)).toEqual(denial('비밀/.env'));
});

describe('the reminder', () => {
  const stop = { hook_event_name: 'Stop', stop_hook_active: false };
  const records = { 'docs/phase/parser/handoff.md': 'New', 'docs/phase/parser/step0.md': 'New' };

  test('names the missing status, records and changes, at the first stop only', async () => {
    const { open } = await guardedRepository([], { 'docs/phase/parser/handoff.md': 'Old' });
    const session = await open();
    const { decision, reason } = await answer(session, stop);
    expect(decision).toBe('block');
    expect(reason).toMatch(
      /no outcome[^]*handoff.md was not updated[^]*step0.md was not updated[^]*No file has changed/,
    );
    expect(await answer(session, { ...stop, stop_hook_active: true })).toBeUndefined();
    expect(await answer(await open({ role: 'reviewer' }), stop)).toBeUndefined();
  });

  test('names a source file until it has a test file or an exemption', async () => {
    const { repository, open } = await guardedRepository();
    const session = await open();
    repository.write({
      ...planFiles({ status: 'completed' }),
      ...records,
      'src/A.cs': '',
      'src/Program.cs': '',
    });
    expect((await answer(session, stop)).reason).toContain(
      'src/A.cs (ATests.cs), src/Program.cs (ProgramTests.cs)',
    );
    const tdd = { exclude: [{ path: 'src/Program.cs', reason: 'Wiring' }] };
    repository.write({ 'tests/Ledger.Tests/Unit/ATest.cs': '', '.harness/config.json': { ...CONFIG, tdd } });
    expect(await answer(session, stop)).toBeUndefined();
  });

  test('asks no work of a step that is blocked', async () => {
    const { repository, open } = await guardedRepository();
    const session = await open();
    repository.write({ ...planFiles({ status: 'blocked' }), ...records });
    expect(await answer(session, stop)).toBeUndefined();
  });
});
