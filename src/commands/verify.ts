import { Flags } from '@oclif/core';
import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { loadConfig } from '../config/load.ts';
import { verifyBranch } from '../delivery/gate.ts';
import { WAIVERS } from '../journal/verification.ts';
import { CI_SYSTEMS } from '../plan/layout.ts';
import { locatePhase } from '../state/locate-phase.ts';
import { ExitCode, HarnessError } from '../system/errors.ts';
import { Git } from '../system/git/git.ts';
import { verifyStepSoFar } from '../verify/step-so-far.ts';
import { parseWaivers } from '../verify/waivers.ts';
import type { WorkTreeVerification } from '../verify/work-tree.ts';
import { verifyForCi, type VerifyView } from '../views/ci.ts';
import { printDiagnostic } from '../views/failure.ts';
import { renderStepVerdict, renderVerdict, showChecks, verificationEnding } from '../views/verification.ts';

export default class Verify extends HarnessCommand {
  static override summary = 'Restore, build and test the repository, and check that no shortcut was taken.';
  static override description =
    'These are the checks that `harness execute` runs after every step. Nothing is committed.';
  static override examples = [
    'harness verify',
    'harness verify --base origin/main --json',
    'harness verify --allow "remove-tests:LegacyExportTests.*"',
  ];
  static override flags = {
    base: Flags.string({
      description:
        'Judge what changed since this commit, or since the work left this branch. By default, since HEAD.',
      helpValue: '<ref>',
    }),
    allow: Flags.string({
      description: `Waive a check, wholly or for one test, warning code, member or file: ${WAIVERS.join(', ')}. Separate several with commas.`,
      helpValue: '<waiver[:subject]>',
      multiple: true,
    }),
    'config-from': Flags.string({
      description: "Use this commit's or branch's config, and report where the one here differs.",
      helpValue: '<ref>',
    }),
    'waivers-from-evidence': Flags.boolean({
      description: 'Accept the waivers and exemptions that the steps since --base had.',
      dependsOn: ['base'],
    }),
    step: Flags.string({
      description: "For the agent: run this step's own checks on the work so far, and write no state.",
      helpValue: '<phase>/<number>',
      // As `exclusive`, which would garble the usage line with a flag that it has shown already.
      relationships: [{ type: 'none', flags: ['base', 'allow', 'format', 'config-from'] }],
    }),
    format: Flags.option({
      description: 'Report for a CI system: with annotations and a job summary.',
      options: CI_SYSTEMS,
      exclusive: ['json'],
    })(),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Verify);
    if (flags.step !== undefined) return this.verifyStep(flags.step, flags);
    const verify = async ({ onWarning, onProgress }: VerifyView): Promise<WorkTreeVerification> => {
      const git = await Git.open(process.cwd());
      const { config, warnings } = await loadConfig(git.root);
      for (const warning of warnings) onWarning(warning);
      return verifyBranch({
        git,
        config,
        base: flags.base,
        configFrom: flags['config-from'],
        waiversFromEvidence: flags['waivers-from-evidence'],
        allow: (flags.allow ?? []).flatMap(parseWaivers),
        onProgress,
      });
    };
    if (flags.format) {
      process.exitCode = ExitCode[await verifyForCi(flags.format, verify)];
      return;
    }
    const { verification, base, logDir } = await verify({
      onWarning: printDiagnostic,
      onProgress: showChecks(),
    });
    this.report(flags, {
      ...verificationEnding(verification),
      json: { ...verification, fault: undefined, base, logs: logDir },
      text: (colors) => renderVerdict(verification, logDir, colors),
    });
  }

  private async verifyStep(typed: string, flags: { json: boolean }): Promise<void> {
    const [, phase, number] = /^(.+)\/(\d+)$/.exec(typed) ?? [];
    if (!phase)
      throw new HarnessError('usage', `--step ${typed} names no step.`, 'Write it as in add-parser/0.');
    const git = await Git.open(process.cwd());
    const request = { git, config: (await loadConfig(git.root)).config, onProgress: showChecks() };
    const verification = await verifyStepSoFar(request, await locatePhase(git, phase), Number(number));
    this.report(flags, {
      ...verificationEnding(verification),
      json: { ...verification, fault: undefined },
      text: (colors) => renderStepVerdict(verification, colors),
    });
  }
}
