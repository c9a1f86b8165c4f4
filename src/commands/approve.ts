import { Flags } from '@oclif/core';
import { checkedOutPhase } from '../cli/checked-out-phase.ts';
import { HarnessCommand, jsonFlag, type Report } from '../cli/command.ts';
import { textArg } from '../cli/flags.ts';
import { configOrDefaults } from '../config/load.ts';
import { grantWaiverRequests, readWaiverRequests } from '../executor/resume/grant.ts';
import { readCheckedPlan } from '../executor/start/checked-plan.ts';
import { grantProposals, grantRequest, refuseInsideAgent } from '../guard/approvals/approve.ts';
import { proposeGrants } from '../guard/approvals/proposals.ts';
import { readPhasePlan } from '../plan/phase-plan.ts';
import { readApproval, recordApproval } from '../state/approval.ts';
import { readPhaseState } from '../state/phase-state.ts';
import { withWorkTreeLock } from '../state/work-tree-lock.ts';
import { HarnessError } from '../system/errors.ts';
import { Git } from '../system/git/git.ts';
import { grantJson } from '../views/approvals.ts';
import { type Approved, confirmApproval, renderApproved } from '../views/approve.ts';
import { printWarnings } from '../views/steering.ts';

export default class Approve extends HarnessCommand {
  static override summary =
    'Approve a drafted plan, its permissions and the waivers that its steps request, or one call that the guard stopped.';
  static override examples = ['harness approve add-parser', 'harness approve --request 3f9c2a71be'];
  static override args = { phase: textArg({ description: 'A folder under phases/.' }) };
  static override flags = {
    request: Flags.string({ description: 'Approve exactly this waiting call, once.', helpValue: '<id>' }),
    step: Flags.integer({ description: "Grant only this step's waiver requests.", helpValue: '<n>', min: 0 }),
    yes: Flags.boolean({ char: 'y', description: 'Do not ask. Needed without a terminal, and with --json.' }),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Approve);
    if ((args.phase === undefined) === (flags.request === undefined)) {
      const remedy = 'See the waiting requests with `harness guard grants`.';
      throw new HarnessError('usage', 'Give either a phase or --request <id>.', remedy);
    }
    refuseInsideAgent();
    const git = await Git.open(process.cwd());
    const report =
      args.phase === undefined
        ? await approveRequest(git, flags.request ?? '')
        : await approvePhase(git, await checkedOutPhase(git, args.phase), flags);
    this.report(flags, report);
  }
}

async function approveRequest(git: Git, id: string): Promise<Report> {
  const grant = await grantRequest(git, configOrDefaults(git.root), id);
  return reportOf({ phase: grant.phase, grants: [grant] });
}

/** One question covers the plan, if it needs approval, its permissions and its waiver requests. */
async function approvePhase(
  git: Git,
  phase: string,
  flags: { yes: boolean; json: boolean; step?: number },
): Promise<Report> {
  const approval = await readApproval(git.root, phase);
  const planHash =
    approval.state === 'unapproved' || approval.state === 'changed' ? approval.hash : undefined;
  const config = planHash ? (await readCheckedPlan(git.root, phase)).config : configOrDefaults(git.root);
  const plan = planHash ? await readPhasePlan(git.root, phase) : undefined;
  const proposals = await proposeGrants(git, config, phase);
  const waivers = await readWaiverRequests(git, phase, flags.step);
  await confirmApproval({ phase, plan, proposals, waivers, hours: config.guard.grantHours }, flags);
  if (planHash) {
    await withWorkTreeLock(git, { command: `harness approve ${phase}`, phase }, () =>
      recordApproval(git.root, phase, planHash),
    );
  }
  const grants = grantProposals(git, config, proposals);
  if (waivers.length > 0) await grantWaiverRequests(git, phase, waivers, printWarnings);
  return reportOf({ phase, planHash, grants, waivers, next: (await readPhaseState(git, phase)).next });
}

function reportOf(approved: Approved): Report {
  return {
    json: { ...approved, grants: approved.grants.map(grantJson) },
    text: (colors) => renderApproved(approved, colors),
  };
}
