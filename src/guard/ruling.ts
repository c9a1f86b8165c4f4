import type { GuardSettings } from '../config/guard-settings.ts';

/** From the mildest to the strictest. */
const DECISIONS = ['allow', 'warn', 'ask', 'deny'] as const;
export type GuardDecision = (typeof DECISIONS)[number];

type SettableRule = keyof GuardSettings['rules'];

/** The rules that no setting changes. `ask` means that an approval is a way through. */
export const FIXED_RULES = {
  'floor/billing': 'deny',
  'floor/deploy': 'ask',
  'floor/secret-read': 'ask',
  'floor/egress': 'ask',
  'floor/escape': 'ask',
  'locked/self-approval': 'deny',
  'locked/state': 'deny',
  'locked/read-only': 'deny',
  'input/too-large': 'deny',
  'input/config': 'deny',
  'input/unreadable': 'ask',
} as const satisfies Record<string, GuardDecision>;

export type Rule = SettableRule | keyof typeof FIXED_RULES;

export interface Ruling {
  decision: GuardDecision;
  /** Null when no rule applies. */
  rule: Rule | null;
  reason: string;
}

/** One rule that a call falls under. */
export interface RuleMatch extends Ruling {
  rule: Rule;
  /** What a step's permission can name to cover it, apart from the whole command. */
  subject?: { kind: 'host' | 'read' | 'write'; value: string };
  /** The guard could not tell what the call aims at, so the same work in plainer words may pass. */
  isVague?: boolean;
}

const FIXED_ORDER: readonly string[] = Object.keys(FIXED_RULES);

/** Deny beats ask, and ask beats allow. Between equals, the rule that tells the most is named. */
export function strictest(matches: readonly RuleMatch[]): Ruling {
  const severity = ({ decision }: RuleMatch): number => DECISIONS.indexOf(decision);
  const [first] = matches.toSorted((a, b) => severity(b) - severity(a) || placeOf(a.rule) - placeOf(b.rule));
  if (!first) return { decision: 'allow', rule: null, reason: 'No rule applies.' };
  return { decision: first.decision, rule: first.rule, reason: first.reason };
}

/** The floor comes first, then the rules that a project can set, and last a part that could not be read. */
function placeOf(rule: Rule): number {
  if (rule === 'input/unreadable') return FIXED_ORDER.length + 1;
  return FIXED_ORDER.includes(rule) ? FIXED_ORDER.indexOf(rule) : FIXED_ORDER.length;
}

export function stopsCommand({ decision }: Ruling): boolean {
  return decision === 'ask' || decision === 'deny';
}
