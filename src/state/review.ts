import { join } from 'node:path';
import * as z from 'zod';
import { agentIdentitySchema, tokensSchema } from '../journal/call.ts';
import { asArgument } from '../plan/command-line.ts';
import { readPhaseIndex } from '../plan/phase-index.ts';
import { isPlanFile, reviewPath, uncommittedCode } from '../plan/plan-files.ts';
import { planHash } from '../plan/plan-hash.ts';
import { decodeLeniently } from '../system/encoding.ts';
import { HarnessError } from '../system/errors.ts';
import { readIfExists } from '../system/files.ts';
import { type Git, splitNul } from '../system/git/git.ts';
import { readStatus } from '../system/git/trees.ts';
import { sha256 } from '../system/hash.ts';
import { parseJson } from '../system/json.ts';
import { listSome, oneLine } from '../system/text.ts';
import { trailerHashes, jsonHash } from './trailers.ts';
import { blockers, criterionVerdictShape, findingShape } from './verdict.ts';

/** The commit that stores a review names its hash under this trailer. */
export const REVIEW_TRAILER = 'Harness-Review';

const storedReviewSchema = z.object({
  version: z.literal(1),
  phase: z.string(),
  outcome: z.enum(['approved', 'blocked']),
  reviewedAt: z.string(),
  /** Absent when the diff began at an empty repository. */
  base: z.string().optional(),
  commit: z.string(),
  /** The hashes that bind it: of every file but the plan files, and of the spec with the files of `steps`. */
  code: z.string(),
  plan: z.string(),
  steps: z.array(z.number()),
  agent: agentIdentitySchema,
  /** The name of the person who reviewed, if no agent did. */
  person: z.string().optional(),
  parts: z.number(),
  summary: z.string(),
  findings: z.array(z.object(findingShape.shape)),
  criteria: z.array(z.object(criterionVerdictShape.shape)),
  tokens: tokensSchema,
});

export type StoredReview = z.output<typeof storedReviewSchema>;

export interface ReviewStatus {
  review: StoredReview;
  /** It no longer speaks for what is here. */
  stale: boolean;
  /** Why it is stale, as a sentence. */
  reason?: string;
}

/** Undefined if the phase has no review that can be read. It writes nothing, not even to git's objects. */
export async function readReview(git: Git, phase: string): Promise<ReviewStatus | undefined> {
  const bytes = await readIfExists(join(git.root, reviewPath(phase)));
  const value = bytes && parseJson(decodeLeniently(bytes));
  const review = storedReviewSchema.safeParse(value).data;
  if (!review) return undefined;
  const reason = await staleness(git, phase, review, jsonHash(value));
  return { review, stale: reason !== undefined, reason };
}

/** Only a newer review lifts a block. If going stale did, any edit at all would. */
export async function requireNoBlockingReview(git: Git, phase: string): Promise<void> {
  const last = await readReview(git, phase);
  const command = `harness review ${asArgument(phase)}`;
  if (!last && (await readIfExists(join(git.root, reviewPath(phase)))))
    throw new HarnessError(
      'failed',
      `${reviewPath(phase)} cannot be read as a review.`,
      `Run \`${command}\`.`,
    );
  const reasons = last ? blockers(last.review) : [];
  if (!last || (reasons.length === 0 && last.review.outcome === 'approved')) return;
  throw new HarnessError(
    'failed',
    `The last review of ${phase} blocks it:${reasons.map((reason) => `\n- ${oneLine(reason, 500)}`).join('')}`,
    last.stale
      ? `${last.reason} Run \`${command}\` again.`
      : `Run \`${command} --fix\` to add a step that fixes this.`,
  );
}

/** It depends on the files alone, so it outlasts a rebase or a squash that leaves them as they are. */
export async function codeHash(git: Git, revision: string): Promise<string> {
  const entries = splitNul(await git.run(['ls-tree', '-r', '-z', '--full-tree', revision]));
  const code = entries.filter((entry) => !isPlanFile(entry.slice(entry.indexOf('\t') + 1)));
  return `sha256:${sha256([...code, ''].join('\0'))}`;
}

async function staleness(
  git: Git,
  phase: string,
  review: StoredReview,
  hash: string,
): Promise<string | undefined> {
  const [status, named] = await Promise.all([readStatus(git), trailerHashes(git, REVIEW_TRAILER)]);
  if (!status.head || !named.has(hash) || review.phase !== phase)
    return `No commit names the hash of ${reviewPath(phase)}: it was edited, or a squash lost its trailer.`;
  if ((await codeHash(git, status.head)) !== review.code) return 'The code has changed since the review.';
  const edited = uncommittedCode(git.root, status);
  if (edited.length > 0) return `The review did not see the uncommitted changes to ${listSome(edited)}.`;
  const steps = (await readPhaseIndex(git.root, phase)).steps.filter(({ step }) =>
    review.steps.includes(step),
  );
  const samePlan = (await planHash(git.root, phase, steps)) === review.plan;
  return samePlan ? undefined : 'The spec or a step has changed since the review.';
}
