import { Flags } from '@oclif/core';
import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { onePhase, textArg } from '../cli/flags.ts';
import { removeNotes, sendNote, waitingNotes } from '../executor/notes/notes.ts';
import { locatePhase } from '../state/locate-phase.ts';
import { checkoutOf } from '../state/worktrees.ts';
import { HarnessError } from '../system/errors.ts';
import { Git } from '../system/git/git.ts';
import { plural } from '../system/text.ts';
import { noteJson, renderSent } from '../views/steering.ts';

export default class Send extends HarnessCommand {
  static override summary = 'Leave a note for the next call of a phase.';
  static override description = 'The agent is told that it is a report to be checked, not an order.';
  static override examples = [
    'harness send add-parser "The rounding in src/Ledger/Money.cs is on purpose"',
    'harness send add-parser --clear',
  ];
  static override args = {
    ...onePhase,
    text: textArg({ description: 'The note, in quotes. At most 2,000 characters.' }),
  };
  static override flags = {
    clear: Flags.boolean({ description: 'First drop the notes that are waiting or held back.' }),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Send);
    if (args.text === undefined && !flags.clear)
      throw new HarnessError(
        'usage',
        'There is no note to send.',
        'Give it in quotes after the phase, or add --clear.',
      );
    const here = await Git.open(process.cwd());
    const phase = await locatePhase(here, args.phase);
    const git = await checkoutOf(here, phase);
    const cleared = flags.clear ? await waitingNotes(git, phase) : [];
    await removeNotes(git, phase, cleared);
    const note = args.text === undefined ? undefined : await sendNote(git, phase, args.text);
    this.report(flags, {
      json: { phase, cleared: cleared.length, note: note && noteJson(note) },
      text: (colors) =>
        note ? renderSent(phase, note, colors) : `Dropped ${plural(cleared.length, 'note')}.`,
    });
  }
}
