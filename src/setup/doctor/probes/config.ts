import { isError } from '../../../config/diagnostics.ts';
import { CONFIG_FILE } from '../../../config/schema.ts';
import { checkConfig } from '../../../plan/checks/config.ts';
import { RepositoryFiles } from '../../../plan/repository-files.ts';
import { validatePlans } from '../../../plan/validate.ts';
import { type Diagnostic, HarnessError } from '../../../system/errors.ts';
import { plural } from '../../../system/text.ts';
import { needs, ok, type ProbeAnswer, type ProbeContext } from '../probe.ts';

export async function configProbe({ git }: ProbeContext): Promise<ProbeAnswer> {
  if (!git) return needs('a git repository');
  return answerFor(CONFIG_FILE, checkConfig(new RepositoryFiles(git.root)));
}

export async function plansProbe({ git }: ProbeContext): Promise<ProbeAnswer> {
  if (!git) return needs('a git repository');
  const { phases, diagnostics } = await validatePlans(git.root);
  const ofPlans = diagnostics.filter(({ file }) => file !== CONFIG_FILE);
  return answerFor(plural(phases.length, 'phase'), ofPlans);
}

/** Each diagnostic carries its own fix. */
function answerFor(what: string, diagnostics: Diagnostic[]): ProbeAnswer {
  const errors = diagnostics.filter(isError);
  const remedy = diagnostics.length > 1 ? 'Run `harness validate` to see every problem.' : undefined;
  if (errors.length > 0)
    throw new HarnessError('usage', `${what}: ${plural(errors.length, 'error')}`, remedy, errors);
  if (diagnostics.length === 0) return ok(what);
  return {
    status: 'warning',
    message: `${what}: ${plural(diagnostics.length, 'warning')}`,
    remedy,
    diagnostics,
  };
}
