import { buffer } from 'node:stream/consumers';
import { Flags } from '@oclif/core';
import { HarnessCommand, jsonFlag } from '../../cli/command.ts';
import { textArg } from '../../cli/flags.ts';
import { checkCommand } from '../../guard/check.ts';
import { ROLES } from '../../guard/policy.ts';
import { phaseNameOf } from '../../plan/phase-name.ts';
import { decodeLeniently } from '../../system/encoding.ts';
import { HarnessError } from '../../system/errors.ts';
import { PLATFORM_SHELL } from '../../system/platform.ts';
import { SHELLS } from '../../system/shell.ts';
import { renderRuling } from '../../views/guard.ts';

export default class GuardCheck extends HarnessCommand {
  static override summary = 'Show what the guard would do with a command. It runs nothing.';
  static override examples = [
    'harness guard check -- "dotnet test"',
    'harness guard check --shell cmd --json -- "rd /s /q src"',
  ];
  static override args = {
    command: textArg({ description: 'The command, in quotes, or - to read it from stdin.', required: true }),
  };
  static override flags = {
    shell: Flags.option({
      options: SHELLS,
      description: 'By default, powershell on Windows and bash elsewhere.',
    })(),
    role: Flags.option({
      options: ROLES,
      default: 'implementer' as const,
      description: 'Whose command it is.',
    })(),
    phase: Flags.string({
      description: "The agent's phase. By default, any phase's index counts as its own.",
      helpValue: '<phase>',
    }),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(GuardCheck);
    const ruling = await checkCommand({
      command: args.command === '-' ? await readStdin() : args.command,
      shell: flags.shell ?? PLATFORM_SHELL,
      cwd: process.cwd(),
      role: flags.role,
      phase: flags.phase === undefined ? undefined : phaseNameOf(flags.phase),
    });
    this.report(flags, { json: ruling, text: (colors) => renderRuling(ruling, colors) });
  }
}

async function readStdin(): Promise<string> {
  if (process.stdin.isTTY)
    throw new HarnessError('usage', 'No command was piped in.', 'Pipe one in, or give it in quotes.');
  return decodeLeniently(await buffer(process.stdin));
}
