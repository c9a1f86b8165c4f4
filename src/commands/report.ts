import { Flags } from '@oclif/core';
import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { onePhaseOrAll } from '../cli/flags.ts';
import { reportDestination } from '../report/destination.ts';
import { writeReport, type WrittenReport } from '../report/write.ts';
import { locatePhase } from '../state/locate-phase.ts';
import { Git } from '../system/git/git.ts';
import { openFile } from '../system/open-file.ts';
import { type Colors, printWarning, SHORT_LINE, shown, shownLine } from '../views/output.ts';
import { alignColumns } from '../views/table.ts';

export default class ReportCommand extends HarnessCommand {
  static override summary = 'Write one HTML page with the plan, the progress, and whether to ship.';
  static override description =
    'The page needs no server and no network. It goes in the state folder, where a run keeps it current.';
  static override examples = [
    'harness report add-parser --open',
    'harness report',
    'harness report add-parser --out ../add-parser.html',
  ];
  static override args = onePhaseOrAll;
  static override flags = {
    open: Flags.boolean({ description: 'Show it in the browser.' }),
    out: Flags.string({ description: 'Write a snapshot to this file instead.', helpValue: '<file.html>' }),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(ReportCommand);
    const git = await Git.open(process.cwd());
    const phase = args.phase === undefined ? undefined : await locatePhase(git, args.phase);
    const out = flags.out === undefined ? undefined : await reportDestination(flags.out);
    const written = await writeReport(git, phase, out);
    if (flags.open && !(await openFile(written.file)))
      printWarning('No browser could be started. Open the file yourself.');
    this.report(flags, { json: written, text: (colors) => renderWrittenReport(written, colors) });
  }
}

function renderWrittenReport({ file, live, phases }: WrittenReport, colors: Colors): string {
  const paint = { ship: colors.green, wait: colors.yellow, reject: colors.red, unreadable: colors.red };
  const rows = phases.map(({ phase, decision, reason }) => [
    colors.bold(shownLine(phase, SHORT_LINE)),
    paint[decision](decision),
    shownLine(reason, SHORT_LINE),
  ]);
  return [
    ...alignColumns(rows),
    `Report: ${shown(file)}`,
    ...(live ? [colors.dim('The run that is going on keeps it current.')] : []),
  ].join('\n');
}
