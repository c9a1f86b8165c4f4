import type { AgentSettings, Price } from '../config/execution-settings.ts';
import type { Agent } from './agent.ts';

const TOKENS_PER_PRICE = 1_000_000;

/** That of its model or, failing that, of its kind. Undefined too for an agent that reports no tokens. */
export function priceOf({ identity, capabilities }: Agent, { prices }: AgentSettings): Price | undefined {
  const name = [identity.model, identity.kind].find(
    (key) => key !== undefined && Object.hasOwn(prices ?? {}, key),
  );
  return capabilities.usage && name !== undefined ? prices?.[name] : undefined;
}

/** Each call's cost is recorded with its tokens, so a later change of the prices rewrites no history. */
export function withCost(agent: Agent, price: Price | undefined): Agent {
  if (!price) return agent;
  return {
    // An agent can be updated in the middle of a run.
    get identity() {
      return agent.identity;
    },
    capabilities: agent.capabilities,
    async call(request) {
      const result = await agent.call(request);
      const { input, cached, output } = result.tokens;
      const sum =
        (input - cached) * price.input + cached * (price.cached ?? price.input) + output * price.output;
      return { ...result, tokens: { ...result.tokens, cost: Math.round(sum) / TOKENS_PER_PRICE } };
    },
  };
}
