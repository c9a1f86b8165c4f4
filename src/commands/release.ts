import { Flags } from '@oclif/core';
import { openPhaseWork } from '../cli/checked-out-phase.ts';
import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { onePhase } from '../cli/flags.ts';
import { releasePhase } from '../delivery/release/release.ts';
import { withWorkTreeLock } from '../state/work-tree-lock.ts';
import { printReleaseCheck, releaseEnding, renderRelease } from '../views/release.ts';
import { showChecks } from '../views/verification.ts';

export default class ReleaseCommand extends HarnessCommand {
  static override summary =
    'Check that a phase is fit to merge, and write its pull request text and evidence pack.';
  static override description = 'It restores, builds and tests a fresh clone of HEAD. It publishes nothing.';
  static override examples = [
    'harness release add-parser',
    'harness release add-parser --tag v1.4.0 --out ../evidence',
  ];
  static override args = onePhase;
  static override flags = {
    'no-review': Flags.boolean({
      description: 'Do without an approving review. This is recorded.',
    }),
    reverify: Flags.boolean({
      description: 'Verify a squash again, if git no longer confirms its evidence.',
    }),
    tag: Flags.string({
      description: 'A version tag that must be free or point here. It is not made.',
      helpValue: '<name>',
    }),
    base: Flags.string({
      description:
        'The branch that the pull request is for. By default, changes count from where the phase began.',
      helpValue: '<ref>',
    }),
    out: Flags.string({
      description: "A new folder for the pack. By default, one in git's folder.",
      helpValue: '<folder>',
    }),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(ReleaseCommand);
    const { tag, base, out, reverify, 'no-review': noReview } = flags;
    const { git, config, phase } = await openPhaseWork(args.phase, 'failed');
    const progress = { onCheck: printReleaseCheck, onProgress: showChecks() };
    const release = await withWorkTreeLock(git, { command: `harness release ${phase}`, phase }, () =>
      releasePhase({ git, config, phase, noReview, reverify, tag, base, out, ...progress }),
    );
    this.report(flags, {
      ...releaseEnding(release),
      json: release,
      text: (colors) => renderRelease(release, colors),
    });
  }
}
