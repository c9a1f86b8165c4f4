import { addTokens, describeCost, NO_TOKENS, unpricedTokens } from '../../journal/call.ts';
import { type Entry, tokensOf } from '../../journal/events.ts';
import { minutesToMs } from '../../system/clock.ts';
import { plural } from '../../system/text.ts';

export interface Limits {
  maxSteps?: number;
  maxMinutes?: number;
  maxTokens?: number;
  maxCost?: number;
}

/** What one command may spend, over all the phases that it runs. It is asked only between steps and calls. */
export class Bounds {
  private readonly started = Date.now();
  private steps = 0;
  private tokens = NO_TOKENS;
  private stopped = false;

  constructor(private readonly limits: Limits = {}) {}

  count(entry: Entry): void {
    this.tokens = addTokens(this.tokens, tokensOf(entry));
  }

  /** `harness stop` was given for every phase, so none that is still waiting may start. */
  stopAll(): void {
    this.stopped = true;
  }

  /** Why no further call may start. */
  reached(): string | undefined {
    const { maxMinutes = Infinity, maxTokens = Infinity, maxCost } = this.limits;
    const { input, output, cost = 0 } = this.tokens;
    if (this.stopped) return STOP_REQUESTED;
    if (Date.now() - this.started >= minutesToMs(maxMinutes)) return `--max-minutes ${maxMinutes} is reached`;
    if (input + output >= maxTokens)
      return `--max-tokens ${maxTokens} is reached, with ${plural(input + output, 'token')} used`;
    if (maxCost === undefined) return undefined;
    if (cost >= maxCost) return `--max-cost ${maxCost} is reached, with ${describeCost(this.tokens)} spent`;
    // A reviewer or an advisor with no price of its own.
    const unpriced = unpricedTokens(this.tokens);
    return unpriced > 0
      ? `--max-cost cannot be kept: "prices" in the config has none for ${plural(unpriced, 'token')}`
      : undefined;
  }

  /** Why no further step may start. */
  reachedForStep(): string | undefined {
    const { maxSteps = Infinity } = this.limits;
    return this.reached() ?? (this.steps >= maxSteps ? `--max-steps ${maxSteps} is reached` : undefined);
  }

  /** Steps count as they start, so that phases side by side cannot pass the limit together. */
  startStep(): void {
    this.steps++;
  }
}

export const STOP_REQUESTED = '`harness stop` asked for it';
