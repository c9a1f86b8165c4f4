import { Flags } from '@oclif/core';
import { HarnessCommand } from '../cli/command.ts';
import { textArg } from '../cli/flags.ts';
import { completions, SHELLS } from '../setup/completion.ts';
import { renderTemplate } from '../system/package-files.ts';
import { printResult } from '../views/output.ts';

export default class Completion extends HarnessCommand {
  static override summary = 'Print the Tab completion script for PowerShell or bash.';
  static override examples = [
    {
      description: 'PowerShell: put this line in $PROFILE.',
      command: 'harness completion powershell | Out-String | Invoke-Expression',
    },
    { description: 'bash: put this line in ~/.bashrc.', command: 'eval "$(harness completion bash)"' },
  ];
  static override args = {
    shell: textArg({ description: 'Your shell.', options: [...SHELLS], required: true }),
  };
  // The scripts pass the line in a variable, since PowerShell 5.1 mangles quotes and spaces in arguments.
  static override flags = { words: Flags.boolean({ hidden: true }) };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Completion);
    if (!flags.words)
      return printResult(
        renderTemplate(`completion/harness.${args.shell === 'bash' ? 'bash' : 'ps1'}`).trimEnd(),
      );
    const words = await completions(process.env.HARNESS_LINE ?? '', this.config.commands, process.cwd());
    if (words.length > 0) printResult(words.join('\n'));
  }
}
