import type { Agent } from '../agents/agent.ts';
import { missingGrants } from '../guard/approvals/permissions.ts';
import { stopsCommand } from '../guard/ruling.ts';
import { fireHook } from '../guard/self-test.ts';
import { openGuardSession } from '../guard/session.ts';
import { asArgument } from '../plan/command-line.ts';
import { stepFilePath } from '../plan/layout.ts';
import type { Step } from '../plan/phase-index.ts';
import { HarnessError } from '../system/errors.ts';
import { shellFor } from '../system/shell.ts';
import { plural } from '../system/text.ts';
import type { PhaseContext, RunContext } from './run.ts';
import type { ActiveStep } from './step/active-step.ts';

/** Proves that the guard denies, or says that there is none. */
export async function checkGuard(
  { git, journal, config }: RunContext,
  agents: readonly Agent[],
): Promise<void> {
  if (agents.some(({ identity }) => identity.guarded)) await fireHook(git, config);
  const unguarded = agents.find(({ identity }) => !identity.guarded);
  if (unguarded) {
    const { capabilities, identity } = unguarded;
    const why = capabilities.hooks ? '--no-guard was given' : `The "${identity.kind}" agent cannot be hooked`;
    journal.record({ type: 'warning', message: `${why}, so no guard rules on the agent's commands.` });
  }
}

/** Says now which steps will stop for an approval. */
export async function warnOfMissingGrants(
  { git, phase, journal }: PhaseContext,
  steps: readonly Step[],
): Promise<void> {
  for (const step of steps) {
    const missing = await missingGrants(git, phase, step);
    if (missing.length === 0) continue;
    const message = `The run will stop before step ${step.step}, which needs ${plural(missing.length, 'approval')}. Run \`harness approve ${asArgument(phase)}\`.`;
    journal.record({ type: 'warning', message });
  }
}

export async function requireGrants({ git, phase }: PhaseContext, step: Step): Promise<void> {
  const missing = await missingGrants(git, phase, step);
  if (missing.length === 0) return;
  throw needsApproval(
    `Step ${step.step} (${step.name}) needs ${plural(missing.length, 'approval')}: ${missing.map(({ reason }) => reason).join('; ')}`,
    `harness approve ${asArgument(phase)}`,
  );
}

/** Ruled on once, before any call: the text cannot change during the step, and no call could fix a refusal. */
export async function ruleOnAcceptance({ git, phase, config, step, file, log }: ActiveStep): Promise<void> {
  const block = file?.acceptance;
  if (!block || !config.acceptance) return;
  const folder = await log.folder('acceptance');
  const session = await openGuardSession({ git, config, folder, role: 'implementer', phase, step });
  const ruling = await session.ruleOnCommand(block.script, shellFor(block.shell));
  if (!stopsCommand(ruling)) return;
  const message = `The guard stops the Acceptance Criteria of ${stepFilePath(phase, step.step)} (${ruling.rule}): ${ruling.reason}`;
  if (ruling.request) throw needsApproval(message, `harness approve --request ${ruling.request}`);
  throw new HarnessError(
    'blocked',
    message,
    'No approval lifts this. Change the step file, then run the command again.',
  );
}

/** A stop that leaves the step pending until a person runs `command`. */
function needsApproval(message: string, command: string): HarnessError {
  return new HarnessError(
    'blocked',
    message,
    `Run \`${command}\` to see what is asked for, then run the command again.`,
  );
}
