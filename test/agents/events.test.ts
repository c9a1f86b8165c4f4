import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeTurn } from '../../src/agents/claude/events.ts';
import { CopilotTurn } from '../../src/agents/copilot/events.ts';

// The real binaries are run in test/slow.

const root = resolve('/repo');

function open(Reader) {
  const activity: string[] = [];
  const turn = new Reader(root, (text) => activity.push(text));
  return { turn, activity, read: (event: object) => turn.read(JSON.stringify(event)) };
}

test("Claude Code's messages count once each, until the total comes", () => {
  const { turn, activity, read } = open(ClaudeTurn);
  const usage = { input_tokens: 6, cache_read_input_tokens: 4, output_tokens: 1 };
  const says = (id, block) => read({ type: 'assistant', message: { id, usage, content: [block] } });
  says('a', { text: 'Looking.' });
  says('a', { name: 'Read', input: { file_path: resolve(root, 'src/A.cs') } });
  says('b', { name: 'Bash', input: { command: 'dotnet test' } });
  expect(turn).toMatchObject({ started: true, over: false });
  expect(turn.tokens).toEqual({ input: 20, cached: 8, output: 2 });
  read({ type: 'result', result: 'Done.', usage: { ...usage, output_tokens: 50 } });
  expect(turn).toMatchObject({ over: true, reply: 'Done.', fault: undefined });
  expect(turn.tokens).toEqual({ input: 10, cached: 4, output: 50 });
  expect(activity).toEqual(['Looking.', 'read src/A.cs', '$ dotnet test']);
});

test("Copilot's tool calls are shown with paths from the root", () => {
  const { turn, activity, read } = open(CopilotTurn);
  const calls = (toolName, given) =>
    read({ type: 'tool.execution_start', data: { toolName, arguments: given } });
  expect(turn.faultAtExit('Error: No authentication information found.').kind).toBe('login');
  read({ type: 'assistant.turn_start' });
  calls('view', { path: resolve(root, 'src/A.cs') });
  calls('apply_patch', ['a', 'b', 'c', 'd'].map((name) => `*** Add File: ${name}.cs`).join('\n'));
  read({ type: 'assistant.message', data: { content: 'Done.' } });
  read({ type: 'result', exitCode: 0 });
  expect(turn).toMatchObject({ over: true, reply: 'Done.', fault: undefined });
  expect(activity).toEqual(['read src/A.cs', 'edit a.cs, b.cs, c.cs and 1 more', 'Done.']);
});
