import type { StepRequests } from '../executor/resume/grant.ts';
import type { Grant } from '../guard/approvals/grants.ts';
import { type Proposal } from '../guard/approvals/proposals.ts';
import { asArgument } from '../plan/command-line.ts';
import type { PhasePlan } from '../plan/phase-plan.ts';
import { HarnessError } from '../system/errors.ts';
import { plural } from '../system/text.ts';
import { waiverName } from '../verify/waivers.ts';
import { exactly, renderSubject } from './approvals.ts';
import { renderPlan } from './draft.ts';
import { renderScope } from './guard.ts';
import {
  ask,
  canAsk,
  type Colors,
  colorsFor,
  indent,
  printProgress,
  renderNext,
  shown,
  shownLine,
} from './output.ts';

export interface Approved {
  phase?: string;
  /** Set if a drafted plan was approved. */
  planHash?: string;
  grants: readonly Grant[];
  waivers?: readonly StepRequests[];
  next?: string;
}

interface ApprovalQuestion {
  phase: string;
  plan?: PhasePlan;
  proposals: readonly Proposal[];
  waivers: readonly StepRequests[];
  hours: number;
}

/** Shows all that would be approved on stderr, and asks once. Throws unless the answer is yes. */
export async function confirmApproval(
  { phase, plan, proposals, waivers, hours }: ApprovalQuestion,
  flags: { yes: boolean; json: boolean },
): Promise<void> {
  const colors = colorsFor(process.stderr);
  const subjects: string[] = [];
  if (plan) {
    printProgress(`${renderPlan(plan, colors)}\n`);
    subjects.push(`the plan of ${shown(plan.phase)}`);
  }
  if (proposals.length > 0) {
    printProgress(`${renderProposals(proposals, colors)}\n`);
    subjects.push(`${plural(proposals.length, 'permission')} for ${plural(hours, 'hour')}`);
  }
  if (waivers.length > 0) {
    printProgress(`${waivers.map((step) => renderRequests(step, colors)).join('\n')}\n`);
    subjects.push(countWaivers(waivers));
  }
  if (flags.yes || subjects.length === 0) return;
  if (!canAsk(flags)) {
    const cause = flags.json ? '--json asks no question' : 'there is no terminal to ask on';
    throw new HarnessError(
      'usage',
      `Nothing was approved: ${cause}.`,
      'Read what is asked for, then add --yes.',
    );
  }
  const message = `Approve ${subjects.join(', and ')}?`;
  if (await ask(({ confirm }, output) => confirm({ output, message, initialValue: false }))) return;
  const decline = `To decline a request, tell the agent why: harness answer ${asArgument(phase)} "<your reason>"`;
  throw new HarnessError('stopped', 'Nothing was approved.', waivers.length > 0 ? decline : undefined);
}

export function renderApproved(
  { phase, planHash, grants, waivers = [], next }: Approved,
  colors: Colors,
): string {
  const [first] = grants;
  const lines = [
    ...(planHash ? [`the plan of ${renderScope({ phase })}.`] : []),
    ...(first ? [describeGrants(first, grants.length)] : []),
    ...(waivers.length > 0 ? [`${countWaivers(waivers)} for ${renderScope({ phase })}.`] : []),
  ].map((what) => `${colors.green('Approved')} ${what}`);
  if (lines.length === 0) lines.push('No step that is left asks for a permission.');
  return [...lines, ...(next ? [renderNext(next, colors)] : [])].join('\n');
}

function countWaivers(steps: readonly StepRequests[]): string {
  return plural(steps.flatMap(({ requests }) => requests).length, 'waiver');
}

function renderRequests({ step, name, requests }: StepRequests, colors: Colors): string {
  return [
    colors.bold(shown(`Step ${step}: ${name}`)),
    ...requests.flatMap((request) => [
      indent(shownLine(`Waiver ${waiverName(request)}`)),
      indent(shownLine(`The agent's reason: ${request.reason}`), '    '),
      ...(request.covers ?? []).map((line) => indent(colors.dim(shown(line)), '    ')),
    ]),
  ].join('\n');
}

function describeGrants({ kind, phase, step, value, expiresAt }: Grant, count: number): string {
  return kind === 'call'
    ? `this call, once, for ${renderScope({ phase, step })} until ${expiresAt}.\n${indent(exactly(value))}`
    : `${plural(count, 'permission')} for ${renderScope({ phase })} until ${expiresAt}.`;
}

function renderProposals(proposals: readonly Proposal[], colors: Colors): string {
  return proposals
    .flatMap((proposal, index) => {
      const { scope, stepName, reason, uses, ruling } = proposal;
      const startsStep = proposals[index - 1]?.scope.step !== scope.step;
      const limit = [`up to ${plural(uses, 'time')}`, ...(ruling.rule ? [ruling.rule] : [])].join(', ');
      const futile = colors.red(`No approval lifts this, so it will be denied: ${shown(ruling.reason)}`);
      return [
        ...(startsStep ? [colors.bold(shown(`Step ${scope.step}: ${stepName}`))] : []),
        indent(`${renderSubject(proposal)}  ${colors.dim(`(${limit})`)}`),
        indent(shownLine(reason), '    '),
        ...(ruling.decision === 'deny' ? [indent(futile, '    ')] : []),
      ];
    })
    .join('\n');
}
