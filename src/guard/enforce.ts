import { fillTemplate } from '../system/text.ts';
import { describeCall } from './approvals/call-identity.ts';
import { approvedCommands, useGrants } from './approvals/grants.ts';
import { waitForAnswer } from './approvals/live.ts';
import { queueRequest } from './approvals/requests.ts';
import { audit } from './audit.ts';
import { maskCommand } from './mask-command.ts';
import type { Call } from './policy.ts';
import { type RuleMatch, type Ruling, strictest } from './ruling.ts';
import type { SessionFile } from './session-file.ts';

export interface EnforcedRuling extends Ruling {
  /** The id under which an `ask` waits for a person. */
  request?: string;
  /** What to tell the agent of a call that is stopped. */
  message?: string;
}

/** A call, with the rules that it falls under. */
export interface ClassifiedCall {
  call: Call;
  matches: readonly RuleMatch[];
  session: SessionFile;
}

/** Counts approvals against a call's matches, then queues and audits what remains. */
export function enforce(classified: ClassifiedCall): EnforcedRuling {
  const { call, matches, session } = classified;
  const found = strictest(matches);
  const ruling = { ...found, reason: maskCommand(found.reason) };
  if (ruling.decision === 'allow') return ruling;
  if (session.selfTest) return denied(ruling, session);
  if (ruling.decision === 'ask') return useApprovals(classified, ruling) ?? ask(classified, ruling);
  audit(session, call, matches, ruling);
  return ruling.decision === 'warn' ? ruling : denied(ruling, session);
}

/** As `enforce`, but with `guard.askMinutes` an implementer's call waits for its approval. */
export async function enforceWaiting(
  classified: ClassifiedCall,
  callFolder: string,
): Promise<EnforcedRuling> {
  const { call, matches, session } = classified;
  const ruling = enforce(classified);
  const { role, settings } = session.policy;
  // The agent can put a vague command in plainer words by itself.
  const waits = settings.askMinutes > 0 && role === 'implementer' && !isOnlyVague(matches);
  if (!waits || !ruling.request || !(await waitForAnswer(session, callFolder, ruling.request))) return ruling;
  const approved = useApprovals(classified, ruling);
  if (approved) return approved;
  const refused: Ruling = { ...ruling, decision: 'deny', reason: 'A person turned this down.' };
  audit(session, call, matches, refused);
  return denied(refused, session);
}

function useApprovals({ call, matches, session }: ClassifiedCall, { rule }: Ruling): Ruling | undefined {
  const grants = useGrants(session, call, asksAmong(matches));
  if (!grants) return undefined;
  const approved: Ruling = { decision: 'allow', rule, reason: 'A person approved this.' };
  audit(session, call, matches, { ...approved, grants });
  return approved;
}

function ask({ call, matches, session }: ClassifiedCall, ruling: Ruling): EnforcedRuling {
  const { messages } = session;
  const request = queueRequest(session, describeCall(call, session), ruling);
  audit(session, call, matches, ruling);
  const values = { rule: ruling.rule ?? '', reason: ruling.reason, request: request ?? '(not saved)' };
  const question = fillTemplate(isOnlyVague(matches) ? messages.unreadable : messages.ask, values);
  const commands = approvedCommands(session).join('\n');
  const message = commands ? `${question}\n${fillTemplate(messages.approved, { commands })}` : question;
  return { ...ruling, request, message };
}

function denied(ruling: Ruling, { messages }: SessionFile): EnforcedRuling {
  const { rule, reason } = ruling;
  return { ...ruling, message: fillTemplate(messages.deny, { rule: rule ?? '', reason }) };
}

function asksAmong(matches: readonly RuleMatch[]): RuleMatch[] {
  return matches.filter(({ decision }) => decision === 'ask');
}

function isOnlyVague(matches: readonly RuleMatch[]): boolean {
  return asksAmong(matches).every(({ isVague }) => isVague);
}
