import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { textArg } from '../cli/flags.ts';
import { judgeTrxFiles } from '../verify/trx/judge-files.ts';
import { renderTrxFiles, trxFilesJson } from '../views/trx.ts';

export default class Trx extends HarnessCommand {
  static override summary = 'Judge existing TRX files as verification would.';
  static override description =
    'A TRX is accepted when it is whole, its run completed, at least one test passed and none failed. Exits 1 if any file is rejected.';
  static override examples = ['harness trx TestResults/run.trx', 'harness trx "**/TestResults/*.trx" --json'];
  static override strict = false;
  static override args = {
    file: textArg({ required: true, description: 'A TRX file, or a pattern with *, ? or **.' }),
  };
  static override flags = jsonFlag;

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Trx);
    const files = await judgeTrxFiles(argv.map(String));
    this.report(flags, {
      outcome: files.every(({ accepted }) => accepted) ? 'done' : 'failed',
      json: trxFilesJson(files),
      text: (colors) => renderTrxFiles(files, colors),
    });
  }
}
