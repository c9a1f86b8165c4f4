import { loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { validatePlans } from '../../plan/validate.ts';
import { type Diagnostic, HarnessError } from '../../system/errors.ts';
import { plural } from '../../system/text.ts';

/** The settings, once the config and this phase have passed the checks of `harness validate`. */
export async function readCheckedPlan(
  root: string,
  phase: string,
): Promise<{ config: Config; warnings: Diagnostic[] }> {
  const { diagnostics, errors } = await validatePlans(root, phase);
  if (errors > 0) {
    const message = `The phase ${phase} cannot run: its plan or config has ${plural(errors, 'error')}.`;
    throw new HarnessError('usage', message, undefined, diagnostics);
  }
  return { config: (await loadConfig(root)).config, warnings: diagnostics };
}
