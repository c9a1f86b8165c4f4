import { Flags } from '@oclif/core';
import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { onePhase } from '../cli/flags.ts';
import { locatePhase } from '../state/locate-phase.ts';
import { readLog } from '../state/log.ts';
import { Git } from '../system/git/git.ts';
import { logRenderer, renderLogFooter } from '../views/log.ts';
import { colorsFor, printResult } from '../views/output.ts';

export default class Log extends HarnessCommand {
  static override summary = "Show what happened in a phase's runs, and how to diff or restore a checkpoint.";
  static override examples = [
    'harness log add-parser',
    'harness log add-parser --step 1',
    'harness log add-parser --follow',
  ];
  static override args = onePhase;
  static override flags = {
    step: Flags.integer({ description: 'Show this step alone.', helpValue: '<n>', min: 0 }),
    follow: Flags.boolean({ char: 'f', description: 'Keep showing new events until the live run ends.' }),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Log);
    const git = await Git.open(process.cwd());
    const render = logRenderer(colorsFor(process.stdout));
    const log = await readLog(git, await locatePhase(git, args.phase), flags, (entry) => {
      const text = flags.json ? undefined : render(entry);
      if (text !== undefined) printResult(text);
    });
    this.report(flags, { json: log, text: (colors) => renderLogFooter(log, colors) });
  }
}
