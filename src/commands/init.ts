import { Flags } from '@oclif/core';
import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { CI_SYSTEMS } from '../plan/layout.ts';
import { initialize } from '../setup/init/init.ts';
import { askerFor } from '../views/init-questions.ts';
import { AFTER_INIT, renderAdoption } from '../views/init.ts';
import { printProgress, shown } from '../views/output.ts';

export default class Init extends HarnessCommand {
  static override summary = 'Set up the repository that you are in.';
  static override description =
    "It finds the solution and the test projects, writes the files that are missing, and tries today's code. For whatever would not pass verification it offers a setting or a fix. It overwrites nothing, and is safe to run again.";
  static override examples = [
    'harness init',
    'harness init --target src/Ledger.sln --yes',
    'harness init --name Ledger',
    'harness init --ci github',
  ];
  static override flags = {
    target: Flags.string({
      description: 'The solution or project to verify, where there are several.',
      helpValue: '<file>',
    }),
    name: Flags.string({
      description: 'In an empty repository: what the solution will be called.',
      helpValue: '<name>',
      exclusive: ['target'],
    }),
    yes: Flags.boolean({ char: 'y', description: 'Add every setting that is offered to the config.' }),
    'no-build': Flags.boolean({ description: "Do not build and test today's code." }),
    ci: Flags.option({
      description: 'Also write workflows for GitHub Actions or Azure Pipelines.',
      options: CI_SYSTEMS,
    })(),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Init);
    const adoption = await initialize({
      folder: process.cwd(),
      target: flags.target,
      name: flags.name,
      build: !flags['no-build'],
      ci: flags.ci,
      asker: askerFor(flags),
      onProgress: (text) => printProgress(shown(text)),
    });
    const json = { ...adoption, next: AFTER_INIT };
    this.report(flags, { json, text: (colors) => renderAdoption(json, flags.ci, colors) });
  }
}
