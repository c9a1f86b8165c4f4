import { expect, test } from 'vitest';
import { readCandidate } from '../../../src/delivery/release/candidate.ts';
import { Git } from '../../../src/system/git/git.ts';
import { finishedPhase } from '../../support/delivery.ts';
import { CONFIG } from '../../support/phase.ts';

test("the warnings that were tolerated before a phase are those of its base's config", async () => {
  const repository = await finishedPhase(1, { config: { warningsNotAsErrors: ['CS0168'] } });
  const warningsNotAsErrors = ['CS0168', 'CS0219'];
  repository.write({ [CONFIG]: { ...repository.readJson(CONFIG), warningsNotAsErrors } });
  repository.commit('Tolerate one more');
  const candidate = await readCandidate(await Git.open(repository.root), 'work', undefined);
  expect(candidate.toleratedBefore).toEqual(['CS0168']);
});
