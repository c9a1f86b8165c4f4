// How a call to an agent ended, as the journal and the evidence record it.

import * as z from 'zod';
import type { Waiver } from './verification.ts';

/** For one step, the first included. */
export const MOST_CALLS = 3;

export const agentIdentitySchema = z.object({
  kind: z.string(),
  version: z.string().optional(),
  /** Absent when the agent chooses its own. */
  model: z.string().optional(),
  /** Whether the guard rules on its tool calls. */
  guarded: z.boolean(),
});
export type AgentIdentity = z.output<typeof agentIdentitySchema>;

export const tokensSchema = z.object({
  /** Cached tokens included. */
  input: z.number(),
  cached: z.number(),
  output: z.number(),
  /** In the currency of the config's prices. Absent if none applied. */
  cost: z.number().optional(),
  /** How many of the tokens `cost` leaves out, for want of a price. */
  unpriced: z.number().optional(),
});
export type Tokens = z.output<typeof tokensSchema>;

export const NO_TOKENS: Tokens = { input: 0, cached: 0, output: 0 };

export function addTokens(a: Tokens, b: Tokens): Tokens {
  const sum = { input: a.input + b.input, cached: a.cached + b.cached, output: a.output + b.output };
  if (a.cost === undefined && b.cost === undefined) return sum;
  // Rounded, so that 0.1 and 0.2 make 0.3.
  const cost = Number(((a.cost ?? 0) + (b.cost ?? 0)).toFixed(6));
  return { ...sum, cost, unpriced: unpricedTokens(a) + unpricedTokens(b) || undefined };
}

export function unpricedTokens({ input, output, cost, unpriced = 0 }: Tokens): number {
  return cost === undefined ? input + output : unpriced;
}

/** "1.25", or "at least 1.25" if some tokens had no price. */
export function describeCost({ cost, unpriced }: Tokens): string | undefined {
  if (cost === undefined) return undefined;
  return `${unpriced ? 'at least ' : ''}${cost > 0 && cost < 0.01 ? Number(cost.toPrecision(2)) : cost.toFixed(2)}`;
}

export type CallFault =
  /** The agent's own failure: a timeout, a full context window, or anything not recognised. */
  | { kind: 'timeout' | 'context' | 'other'; message: string }
  /** Likely to pass by itself. */
  | { kind: 'service'; message: string }
  /** No code change can fix these. */
  | { kind: 'login' | 'quota' | 'setup'; message: string; remedy: string }
  | { kind: 'usage-limit'; message: string; remedy: string; resetsAt?: string }
  | { kind: 'interrupted'; message: string };

export interface CallResult {
  /** Null if the agent did not exit by itself. */
  exitCode: number | null;
  fault?: CallFault;
  tokens: Tokens;
  /** The agent's last message. */
  reply?: string;
}

/** What the agent wrote into its step's entry. */
export type Claim =
  | { status: 'completed' | 'error' | 'blocked'; text: string; requests?: (Waiver & { reason: string })[] }
  | { status: 'none' }
  /** The call left the index or the branch in a state that nothing can be taken from. */
  | { status: 'void'; text: string };
