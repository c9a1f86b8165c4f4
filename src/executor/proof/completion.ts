import { join } from 'node:path';
import { compactJson, EVIDENCE_TRAILER, evidenceHash } from '../../journal/evidence.ts';
import type { VerifiedStep } from '../../journal/history.ts';
import { portableJson } from '../../journal/portable.ts';
import { findClaims } from '../../plan/claims.ts';
import { evidencePath, handoffPath, phaseIndexPath, stepRecordPath, TOP_INDEX } from '../../plan/layout.ts';
import { readPhaseIndex } from '../../plan/phase-index.ts';
import { updatePhase, updateStep } from '../../plan/state.ts';
import { timestamp } from '../../system/clock.ts';
import { writeAtomically } from '../../system/files.ts';
import { closingCommitAtHead, commitChore, commitClosing } from '../git/commits.ts';
import type { PhaseContext, RunContext } from '../run.ts';
import { mirrorOutcome, NO_OUTCOME } from '../step/state.ts';
import { writeRecords } from './records.ts';
import { declinedRequests } from './requests.ts';

/** The bookkeeping for work that is verified and committed. After a crash it is simply done again. */
export async function completeStep(context: RunContext, { summary, evidence }: VerifiedStep): Promise<void> {
  const { git, phase, journal } = context;
  const { step, commit } = evidence;
  const text = portableJson(evidence, git.root);
  const trailer = `${EVIDENCE_TRAILER}: ${evidenceHash(text)}`;

  if (!(await git.run(['log', '--format=%B', `${commit}..HEAD`])).includes(trailer)) {
    await writeAtomically(join(git.root, evidencePath(phase, step)), compactJson(text));
    await writeRecords(git.root, evidence, summary);
    const entry = (await readPhaseIndex(git.root, phase)).steps.find((one) => one.step === step);
    const requests = [...(evidence.provisional ?? []), ...(entry ? declinedRequests(entry) : [])];
    const outcome = {
      status: 'completed',
      summary,
      completed_at: evidence.verifiedAt,
      commit,
      requests: requests.length > 0 ? requests : undefined,
    };
    await updateStep(git.root, phase, step, { ...NO_OUTCOME, ...outcome });
    const files = [
      TOP_INDEX,
      phaseIndexPath(phase),
      evidencePath(phase, step),
      handoffPath(phase),
      stepRecordPath(phase, step),
    ];
    const message = {
      summary: `step ${step} output`,
      step: evidence,
      body: `Verified commit: ${commit}`,
      trailers: { [EVIDENCE_TRAILER]: evidenceHash(text) },
    };
    await holdOtherClaims(context, step);
    await commitChore(context, (path) => files.includes(path), message).catch(async (error: unknown) => {
      await releaseClaims(context, step);
      throw error;
    });
  }
  await releaseClaims(context, step);
  journal.record({ type: 'step-completed', step, commit, summary });
}

export async function completePhase(context: RunContext): Promise<void> {
  const { git, phase, journal } = context;
  if (!(await closingCommitAtHead(git, phase))) {
    const now = timestamp();
    await updatePhase(git.root, phase, { completed_at: now });
    await mirrorOutcome(context, 'completed', now);
    await commitClosing(context);
  }
  journal.record({ type: 'phase-completed' });
}

/** A claim on a later step must not be committed with this one, which would make it history. */
async function holdOtherClaims({ git, phase, journal }: PhaseContext, own: number): Promise<void> {
  const claims = await findClaims(git, phase, (await readPhaseIndex(git.root, phase)).steps);
  const steps = claims.map(({ step }) => step).filter((step) => step !== own);
  if (steps.length > 0) journal.record({ type: 'claims-held', step: own, steps });
  for (const step of steps) await updateStep(git.root, phase, step, { status: 'pending' });
}

async function releaseClaims({ git, phase, journal }: PhaseContext, own: number): Promise<void> {
  for (const step of journal.history.unfinished.get(own)?.heldClaims ?? [])
    await updateStep(git.root, phase, step, { status: 'completed' });
}
