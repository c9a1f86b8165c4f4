import { readHistory } from '../journal/runs.ts';
import { commitMessage, readCommitMessage, workText } from '../plan/commit-message.ts';
import type { PromptPart } from '../prompt/assemble.ts';
import type { Diagnostic } from '../system/errors.ts';
import type { Git } from '../system/git/git.ts';
import { mustSwitchBranch } from './git/branch.ts';
import { chooseBranch, requireUsableBranch } from './git/choose-branch.ts';
import { isStopped, stepsLeft } from './next-step.ts';
import { waitingNotes } from './notes/notes.ts';
import { readCheckedPlan } from './start/checked-plan.ts';
import { NO_AGENTS_FILE, stepPrompt } from './step/prompt.ts';

export interface DryRun {
  ok: true;
  dryRun: true;
  phase: string;
  branch: string;
  /** The first pending step and its name, if there is one. */
  step?: number;
  name?: string;
  /** The subject of that step's work commit. */
  commit?: string;
  prompt?: string;
  parts: PromptPart[];
  characters: number;
  budget: number;
  warnings: string[];
  diagnostics: Diagnostic[];
}

/** The prompt that the first pending step would get. It reads the tree as it is, and writes nothing. */
export async function dryRun(git: Git, phase: string): Promise<DryRun> {
  const [{ config, warnings: diagnostics }, history, branch] = await Promise.all([
    readCheckedPlan(git.root, phase),
    readHistory(git.stateDir, phase),
    chooseBranch(git, phase),
  ]);
  const left = await stepsLeft(git, phase, history);
  const warnings: string[] = [];
  if (left.length > 0) await requireUsableBranch({ git, phase, branch, config });
  if (await mustSwitchBranch({ git, phase, branch }, history))
    warnings.push(`A real run would first switch to the branch ${branch}, and read the plan there.`);
  const pending = left.find(({ step }) => step.status === 'pending');
  for (const { step } of pending ? left.slice(0, left.indexOf(pending)) : left) {
    const subject = `step ${step.step} (${step.name})`;
    warnings.push(
      isStopped(step)
        ? `A real run would stop at ${subject}, whose status is "${step.status}".`
        : `A real run would first verify ${subject}, which is marked completed but not committed.`,
    );
  }
  const result = {
    ok: true,
    dryRun: true,
    phase,
    branch,
    budget: config.promptBudget,
    warnings,
    diagnostics,
  } as const;
  if (!pending) return { ...result, parts: [], characters: 0 };

  const { step, name } = pending.step;
  const { text, parts, characters } = await stepPrompt({ git, phase, config }, pending.step, {
    failure: history.unfinished.get(step)?.failure,
    notes: await waitingNotes(git, phase),
  });
  if (parts[0]?.kind !== 'agents') warnings.push(NO_AGENTS_FILE);
  const { subject: commit } = readCommitMessage(
    commitMessage(git.root, config.git, phase, workText(pending.step)),
  );
  return { ...result, step, name, commit, prompt: text, parts, characters };
}
