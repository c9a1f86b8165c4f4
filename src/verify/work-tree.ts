import { join } from 'node:path';
import type { Verification } from '../journal/verification.ts';
import { changesBetween, snapshotWork } from '../plan/work-tree.ts';
import { HarnessError } from '../system/errors.ts';
import type { Git } from '../system/git/git.ts';
import { newLogFolder } from '../system/log-folder.ts';
import { endRunLeftovers } from '../system/process/tree.ts';
import { checkEnvironment } from './preflight.ts';
import { verify, type VerifyRequest } from './verify.ts';

const LOGS_KEPT = 5;

export interface WorkTreeVerification {
  verification: Verification;
  base: string | undefined;
  logDir: string;
}

/** Verifies the work tree as it is, outside any step. `base` is a ref as the person typed it. */
export async function verifyWorkTree(
  request: Pick<VerifyRequest, 'git' | 'config' | 'base' | 'allow' | 'onProgress'>,
): Promise<WorkTreeVerification> {
  const { git, config } = request;
  const { tree, head } = await snapshotWork(git);
  const base = request.base === undefined ? head : await forkPoint(git, request.base);
  await checkEnvironment(git, config, { needsDotnet: false });
  const [changes, logDir] = await Promise.all([
    changesBetween(git, base, tree),
    newLogFolder(join(git.stateDir, 'verify'), LOGS_KEPT),
  ]);
  try {
    const verification = await verify({
      ...request,
      base,
      tree,
      changes,
      logDir,
      validation: 'full',
      isStep: false,
    });
    return { verification, base, logDir };
  } finally {
    await endRunLeftovers();
  }
}

/** What a branch gained after the work left it is not the work's doing. */
export async function forkPoint(git: Git, ref: string): Promise<string> {
  const commit = await git.resolve(ref);
  if (!commit) {
    const remedy = 'Name a commit, branch or tag. In a shallow clone, fetch it first.';
    throw new HarnessError('usage', `--base ${ref} is not a commit of this repository.`, remedy);
  }
  return (await git.read(['merge-base', commit, 'HEAD'], [0, 1, 128])).trim() || commit;
}
