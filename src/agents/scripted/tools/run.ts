import * as z from 'zod';
import { minutesToMs } from '../../../system/clock.ts';
import { dotnetEnvironment } from '../../../system/dotnet.ts';
import { succeeded } from '../../../system/process/run.ts';
import { runScript, SHELLS, shellFor } from '../../../system/shell.ts';
import { lastCharacters } from '../../../system/text.ts';
import { defineTool, ToolError } from '../tool.ts';

const TIMEOUT_MINUTES = 10;
const LONGEST_OUTPUT = 20_000;

export const runTool = defineTool({
  name: 'run',
  changes: true,
  parameters: z.strictObject({ command: z.string().min(1).max(4000), shell: z.enum(SHELLS).optional() }),
  // The guard must read the command as the shell that really runs it will.
  access: ({ command, shell }) => ({ kind: 'run', command, shell: shellFor(shell) }),
  async run({ command, shell }, { root, env }) {
    const timeoutMs = minutesToMs(TIMEOUT_MINUTES);
    const result = await runScript({
      script: command,
      shell,
      cwd: root,
      timeoutMs,
      env: { ...dotnetEnvironment(), ...env },
    });
    const output = lastCharacters(`${result.stdout}${result.stderr}`, LONGEST_OUTPUT);
    if (succeeded(result)) return output;
    const ending =
      result.ending === 'exited'
        ? `Exit code ${result.exitCode ?? '(a signal)'}.`
        : `It did not end within ${TIMEOUT_MINUTES} minutes.`;
    throw new ToolError('failed', `${ending}\n${output}`.trimEnd());
  },
});
