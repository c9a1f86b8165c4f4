import { Flags } from '@oclif/core';
import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { type ProbeResult, runDoctor } from '../setup/doctor/doctor.ts';
import { runSelfTest } from '../setup/doctor/self-test.ts';
import { doctorProblem, renderDoctorVerdict, renderProbe } from '../views/doctor.ts';
import { colorsFor, printResult } from '../views/output.ts';

export default class Doctor extends HarnessCommand {
  static override summary = 'Check that this machine and repository are ready for a run.';
  static override description =
    'It checks Node, git, the .NET SDK, the config, the plans, the agent, its sandbox and the guard, and calls no model. It exits 3 if the machine needs fixing, and 4 if only files do.';
  static override examples = ['harness doctor', 'harness doctor --json', 'harness doctor --self-test'];
  static override flags = {
    'self-test': Flags.boolean({
      description:
        'Try what depends on the platform, in a repository of its own, and print a report that is safe to share.',
    }),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Doctor);
    const show = (result: ProbeResult): void => {
      if (!flags.json) printResult(renderProbe(result, colorsFor(process.stdout)));
    };
    const isSelfTest = flags['self-test'];
    const { outcome, probes } = await (isSelfTest ? runSelfTest(show) : runDoctor(process.cwd(), show));
    const error = doctorProblem(probes, isSelfTest);
    const text = (): string => renderDoctorVerdict(error, isSelfTest);
    this.report(flags, { outcome, error, json: { probes }, text });
  }
}
