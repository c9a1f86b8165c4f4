import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { NO_TOKENS } from '../journal/call.ts';
import { HarnessError } from '../system/errors.ts';
import { runAgentProcess, stderrFault } from './agent-process.ts';
import type { AgentDefinition, OpenAgent } from './agent.ts';
import { findAgentProgram } from './installation.ts';

const PROMPT_FILE = '{promptFile}';
const MOST_LINES_A_SECOND = 20;
const REMEDY = 'Set "command" under "agent" in .harness/config.json to a program on PATH, or to its path.';

/** Any program that takes the prompt on stdin, or from the file that `{promptFile}` in its arguments names. */
const openCommand: OpenAgent = async ({ root, settings }) => {
  if (!settings.command)
    throw new HarnessError('usage', 'The "command" agent has no program to start.', REMEDY);
  const program = findAgentProgram(root, settings.command, REMEDY);
  const readsFile = settings.args.some((arg) => arg.includes(PROMPT_FILE));
  return {
    identity: { kind: 'command', model: settings.model, guarded: false },
    capabilities: { hooks: false, structuredReplies: false, sandbox: false, usage: false, shell: 'bash' },
    async call(request) {
      const promptFile = join(request.folder, 'prompt.md');
      if (readsFile) await writeFile(promptFile, request.prompt);
      const exit = await runAgentProcess({
        program,
        args: settings.args.map((arg) => arg.split(PROMPT_FILE).join(promptFile)),
        root,
        settings,
        request: readsFile ? { ...request, prompt: '' } : request,
        onLine: withoutFloods(request.onActivity),
      });
      const reply = exit.stdout.trim() || undefined;
      return { exitCode: exit.exitCode, fault: exit.timeout ?? stderrFault(exit), tokens: NO_TOKENS, reply };
    },
  };
};

export const commandAgent: AgentDefinition = {
  name: 'command',
  open: openCommand,
  async inspect(root, settings) {
    await openCommand({ root, settings, usesDotnet: false });
    return { description: `command ${settings.command}` };
  },
};

/** The journal gets as much as a person can follow. */
function withoutFloods(onLine: (line: string) => void): (line: string) => void {
  let second = 0;
  let count = 0;
  return (line) => {
    const now = Math.floor(Date.now() / 1000);
    count = now === second ? count + 1 : 1;
    second = now;
    if (count <= MOST_LINES_A_SECOND) onLine(line);
  };
}
