import { countCharacters, firstCharacters, lastCharacters } from '../system/text.ts';

export interface PromptFile {
  path: string;
  text: string;
}

export interface PromptSources {
  agents?: PromptFile;
  rules: PromptFile;
  context: PromptFile[];
  handoff?: PromptFile;
  /** Of the one most recent completed step before this one. */
  lastSummary?: PromptFile & { step: number };
  /** Of the steps that this one names in `depends_on`. Steps side by side overwrite each other's handoff. */
  dependencies?: (PromptFile & { step: number })[];
  /** From `harness answer`. */
  decisions?: PromptFile;
  /** From `harness send`. They end the handoff part. */
  notes?: string[];
  failure?: string;
  stepFile: PromptFile;
}

export interface PromptPart {
  kind: 'agents' | 'rules' | 'context' | 'handoff' | 'summary' | 'decisions' | 'note' | 'failure' | 'step';
  /** Absent for a note and the previous failure, which come from the state folder. */
  path?: string;
  characters: number;
}

export interface Prompt {
  text: string;
  /** More than the sum of the parts, by their headings. */
  characters: number;
  parts: PromptPart[];
}

const SUMMARY_LIMIT = 1000;
const FAILURE_LIMIT = 4000;
const FAILURE_HEAD = 1500;
const OMISSION_MARKER = '\n[… omitted …]\n';

type Section = Omit<PromptPart, 'characters'> & { heading: string; text: string };

export function assemblePrompt(sources: PromptSources): Prompt {
  const sections = sectionsOf(sources);
  const text = sections
    .map(({ heading, text: body }) => `# ${heading}\n\n${body}${body.endsWith('\n') ? '' : '\n'}`)
    .join('\n')
    // Half of a surrogate pair has no UTF-8 form.
    .replace(/\p{Surrogate}/gu, '\uFFFD');
  return {
    text,
    characters: countCharacters(text),
    parts: sections.map(({ kind, path, text: body }) => ({ kind, path, characters: countCharacters(body) })),
  };
}

/** Keeps the start, which holds the cause, and the end, which holds the totals. */
export function cutFailure(text: string): string {
  if (countCharacters(text) <= FAILURE_LIMIT) return text;
  const tail = FAILURE_LIMIT - FAILURE_HEAD - countCharacters(OMISSION_MARKER);
  return firstCharacters(text, FAILURE_HEAD) + OMISSION_MARKER + lastCharacters(text, tail);
}

function sectionsOf(sources: PromptSources): Section[] {
  const { agents, rules, context, handoff, lastSummary, decisions, failure, stepFile } = sources;
  const sections: Section[] = [];
  if (agents) sections.push({ kind: 'agents', heading: `Standing instructions (${agents.path})`, ...agents });
  sections.push({ kind: 'rules', heading: 'Common rules', ...rules });
  for (const file of context) sections.push({ kind: 'context', heading: `Context (${file.path})`, ...file });
  const hasHandoff = handoff !== undefined && handoff.text.trim() !== '';
  if (hasHandoff) sections.push({ kind: 'handoff', heading: `Handoff (${handoff.path})`, ...handoff });
  const summaries = sources.dependencies ?? (lastSummary && !hasHandoff ? [lastSummary] : []);
  for (const { step, path, text: whole } of summaries) {
    const text = firstCharacters(whole, SUMMARY_LIMIT);
    sections.push({ kind: 'summary', heading: `Summary of step ${step}`, path, text });
  }
  if (decisions?.text) sections.push({ kind: 'decisions', heading: "The owner's decisions", ...decisions });
  for (const text of sources.notes ?? [])
    sections.push({ kind: 'note', heading: 'Note to the handoff', text });
  if (failure) sections.push({ kind: 'failure', heading: 'Previous failure', text: cutFailure(failure) });
  sections.push({ kind: 'step', heading: `This step (${stepFile.path})`, ...stepFile });
  return sections;
}
