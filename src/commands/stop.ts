import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { onePhaseOrAll } from '../cli/flags.ts';
import { requestStop } from '../executor/stopping/stop-request.ts';
import { locatePhase } from '../state/locate-phase.ts';
import { describeRun } from '../state/work-tree-lock.ts';
import { Git } from '../system/git/git.ts';
import { renderStop } from '../views/steering.ts';

export default class Stop extends HarnessCommand {
  static override summary = 'End live runs cleanly, once the attempt in progress is over.';
  static override description =
    'It reaches every worktree. The run exits with code 5. To end one at once, press Ctrl+C in its terminal.';
  static override examples = ['harness stop', 'harness stop add-parser'];
  static override args = onePhaseOrAll;
  static override flags = jsonFlag;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Stop);
    const git = await Git.open(process.cwd());
    const only = args.phase === undefined ? undefined : await locatePhase(git, args.phase);
    const runs = (await requestStop(git, only)).map(describeRun);
    this.report(flags, { json: { runs }, text: () => renderStop(runs) });
  }
}
