import { expect, test } from 'vitest';
import { withCost } from '../../src/agents/prices.ts';

test('a priced agent names the version that it was updated to in the middle of a run', () => {
  let version = '1.0.0';
  const agent = {
    get identity() {
      return { kind: 'codex', version, guarded: true };
    },
  };
  const priced = withCost(agent, { input: 1, output: 1 });
  version = '1.1.0';
  expect(priced.identity.version).toBe('1.1.0');
});
