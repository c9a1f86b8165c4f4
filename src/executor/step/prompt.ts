import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readPhaseIndex, type Step } from '../../plan/phase-index.ts';
import { assemblePrompt, type Prompt } from '../../prompt/assemble.ts';
import { refuseOverBudget } from '../../prompt/budget.ts';
import { readPromptSources } from '../../prompt/read-sources.ts';
import { renderTemplate } from '../../system/package-files.ts';
import { inWordsForAgent } from '../../verify/failure-text.ts';
import { enforcedRules } from '../../verify/rules.ts';
import type { Committer } from '../git/commits.ts';
import type { Note } from '../notes/notes.ts';

export interface PromptExtras {
  failure?: string;
  notes?: readonly Note[];
  /** The phase's steps, if they have just been read. */
  steps?: readonly Step[];
  /** The step file, if it has been read. */
  stepText?: string;
}

export const NO_AGENTS_FILE =
  'There is no AGENTS.md, so the agent gets no instructions for this repository. `harness init` writes one.';

/** The prompt for a step, from the files as they are now. A dry run and a real one both use this. */
export async function stepPrompt(
  { git, phase, config }: Omit<Committer, 'branch'>,
  step: Step,
  { failure, notes = [], steps, stepText }: PromptExtras,
): Promise<Prompt> {
  const sources = await readPromptSources({
    root: git.root,
    config,
    phase,
    steps: steps ?? (await readPhaseIndex(git.root, phase)).steps,
    step,
    enforced: enforcedRules(config, [...step.allow, ...(step.granted ?? [])]),
    failure: failure && inWordsForAgent(failure),
    stepText,
  });
  const prompt = assemblePrompt({ ...sources, notes: notes.filter((note) => !note.heldBack).map(quoteNote) });
  refuseOverBudget(prompt, config.promptBudget, `step ${step.step}`);
  return prompt;
}

/** An earlier step may yet create a later one's context file. */
export function withExistingContext(root: string, step: Step): Step {
  return { ...step, context_files: step.context_files.filter((path) => existsSync(join(root, path))) };
}

/** Quoted, so that a note cannot pose as another part of the prompt. */
function quoteNote({ sentAt, text }: Note): string {
  return renderTemplate('note.md', { sentAt, quoted: text.replace(/^/gm, '> ') });
}
