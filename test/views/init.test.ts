import { createColors } from 'picocolors';
import { expect, test } from 'vitest';
import { renderAdoption } from '../../src/views/init.ts';

test.each([
  ['harness doctor', 'Next: harness doctor\nthen: harness new <phase> <step-name>'],
  ['harness init', 'Next: harness init'],
])('the text ends with the next command that the JSON has: %s', (next, ending) => {
  const adoption = { target: 'A.sln', testProjects: [], files: [], uncommitted: 0, advice: [], next };
  const text = renderAdoption({ ...adoption, code: 'fails' }, undefined, createColors(false));
  expect(text.split('\n\n').at(-1)).toBe(ending);
});
