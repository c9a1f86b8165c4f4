import { checkedOutPhase } from '../cli/checked-out-phase.ts';
import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { onePhaseOrAll } from '../cli/flags.ts';
import { findPhase } from '../plan/find-phase.ts';
import { findRoot } from '../plan/find-root.ts';
import { readPlanState } from '../state/phase-state.ts';
import { Git } from '../system/git/git.ts';
import { diagnosticsEnding } from '../views/json-document.ts';
import { statusJson } from '../views/status-json.ts';
import { renderPhaseStatus, renderPlanStatus } from '../views/status.ts';

export default class Status extends HarnessCommand {
  static override summary = 'Show phases, steps, any stop and the next command.';
  static override examples = ['harness status', 'harness status add-parser --json'];
  static override args = onePhaseOrAll;
  static override flags = jsonFlag;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Status);
    const root = findRoot(process.cwd());
    const phase = args.phase === undefined ? undefined : await phaseHere(root, args.phase);
    const plan = await readPlanState(root, phase);
    this.report(flags, {
      ...diagnosticsEnding(plan.diagnostics),
      json: statusJson(plan),
      text: (colors) => (phase === undefined ? renderPlanStatus : renderPhaseStatus)(plan, colors),
    });
  }
}

async function phaseHere(root: string, typed: string): Promise<string> {
  const git = await Git.openIfAny(root);
  return git ? checkedOutPhase(git, typed) : findPhase(root, typed);
}
