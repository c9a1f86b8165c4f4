import { Flags } from '@oclif/core';
import { HarnessCommand, jsonFlag } from '../../cli/command.ts';
import { textArg } from '../../cli/flags.ts';
import { refuseInsideAgent, revoke } from '../../guard/approvals/approve.ts';
import { foldName, phaseNameOf } from '../../plan/phase-name.ts';
import { HarnessError } from '../../system/errors.ts';
import { Git } from '../../system/git/git.ts';
import { oneLine } from '../../system/text.ts';

export default class GuardRevoke extends HarnessCommand {
  static override summary = 'Take back an approval, or turn down a waiting request.';
  static override examples = ['harness guard revoke 3f9c2a71be', 'harness guard revoke --phase add-parser'];
  static override args = { id: textArg({ description: 'As `harness guard grants` lists it.' }) };
  static override flags = {
    phase: Flags.string({ description: 'Every approval and request of this phase.', helpValue: '<phase>' }),
    all: Flags.boolean({ description: 'Every approval and request.' }),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(GuardRevoke);
    const remedy = 'See the ids with `harness guard grants`.';
    if ([args.id, flags.phase, flags.all].filter(Boolean).length !== 1) {
      throw new HarnessError('usage', 'Give one of an id, --phase and --all.', remedy);
    }
    refuseInsideAgent();
    const wanted = flags.phase && foldName(phaseNameOf(flags.phase));
    const revoked = await revoke(
      await Git.open(process.cwd()),
      ({ id, phase }) =>
        flags.all || id === args.id?.toLowerCase() || (phase !== undefined && foldName(phase) === wanted),
    );
    if (args.id && revoked.length === 0) {
      throw new HarnessError('usage', `No approval or request has the id "${oneLine(args.id, 40)}".`, remedy);
    }
    this.report(flags, {
      json: { revoked },
      text: () => (revoked.length > 0 ? `Revoked ${revoked.join(', ')}.` : 'There was nothing to revoke.'),
    });
  }
}
