import type { Disk, Policy } from '../policy.ts';
import { type GuardDecision, type RuleMatch, FIXED_RULES, type Rule } from '../ruling.ts';
import { withoutMarks } from '../shell/values.ts';

/** What a call is ruled against. */
export interface Context {
  policy: Policy;
  disk: Disk;
  cwd: string;
  /** The text of the whole call, if it is a command. */
  command?: string;
}

const LONGEST_REASON = 400;

/** A match with the decision that the settings give its rule. */
export function matchOf(policy: Policy, rule: Rule, what: string, subject?: RuleMatch['subject']): RuleMatch {
  // The fixed rules come last, so that no setting can replace one.
  const decisions: Record<Rule, GuardDecision> = { ...policy.settings.rules, ...FIXED_RULES };
  return {
    rule,
    decision: decisions[rule],
    reason: `${withoutMarks(what.slice(0, LONGEST_REASON))}.`,
    subject,
    isVague: rule === 'input/unreadable',
  };
}
