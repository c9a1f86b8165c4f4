import { basename, dirname, resolve } from 'node:path';
import { inspectBytes, inspectText } from '../../config/written-text.ts';
import { findPhase, listPhases } from '../../plan/find-phase.ts';
import { phaseIndexPath, stepFilePath } from '../../plan/layout.ts';
import { readPhaseIndex } from '../../plan/phase-index.ts';
import { phaseNameOf } from '../../plan/phase-name.ts';
import { specPath } from '../../plan/plan-files.ts';
import { fenced, prose } from '../../plan/prose.ts';
import { isSecretPath } from '../../plan/secret-paths.ts';
import { readSpec } from '../../plan/spec.ts';
import { readTextFile } from '../../plan/text-file.ts';
import { readApproval } from '../../state/approval.ts';
import { HarnessError } from '../../system/errors.ts';
import type { Git } from '../../system/git/git.ts';
import { renderTemplate } from '../../system/package-files.ts';
import { isInside, realPath, toRepositoryPath } from '../../system/paths.ts';
import { listSome, oneLine, printable } from '../../system/text.ts';
import type { Ticket } from '../hosts/host.ts';
import { readTicket } from '../hosts/open-host.ts';
import { newNameProblem } from './check.ts';

/** What the person typed. */
export interface PlanInput {
  goal?: string;
  phase?: string;
  /** A file that describes the change, relative to the current folder. */
  from?: string;
  /** A number or a URL to read, or a key of another tracker. */
  ticket?: string;
  revise?: string;
}

/** What the planner is asked to do. */
export interface Brief {
  /** Undefined if the planner names the phase. */
  phase?: string;
  /** For the prompt. */
  text: string;
  /** For the spec. */
  request: string;
  /** The files of the draft that is being revised. */
  earlier: string[];
  ticket?: { id: string; url?: string };
}

const LONGEST_REQUEST_KEPT = 2000;
const TICKET_KEY = /^[A-Za-z]\w*[-#]\d+$/;

export async function readBrief(git: Git, input: PlanInput): Promise<Brief> {
  return input.revise === undefined ? newBrief(git, input) : revisionBrief(git.root, input, input.revise);
}

async function newBrief(git: Git, { goal = '', phase: typed, from, ticket: key }: PlanInput): Promise<Brief> {
  const { root } = git;
  const source = from === undefined ? undefined : readSource(root, from);
  const ticket = key === undefined ? undefined : await readTicket(git, key.trim());
  if (key !== undefined && !ticket && !TICKET_KEY.test(key)) {
    const remedy =
      'Give the number or URL of a GitHub issue or an Azure Boards work item, or a key such as ABC-123.';
    throw new HarnessError('usage', `--ticket ${oneLine(key)} names no ticket.`, remedy);
  }
  if (goal.trim() === '' && !source && !ticket) {
    const cause =
      key === undefined ? '' : ` Harness cannot read ${key}: it needs a number at origin's host, or a URL.`;
    const remedy =
      'Give a goal, as in `harness plan "Parse amounts with a currency"`, or a file with --from.';
    throw new HarnessError('usage', `There is nothing to plan.${cause}`, remedy);
  }
  const phase = typed === undefined ? undefined : phaseNameOf(typed);
  const problem = phase === undefined ? undefined : await newNameProblem(root, phase);
  if (problem)
    throw new HarnessError('usage', problem, 'Choose another name, or amend a draft with --revise.');
  const text = [
    goal.trim(),
    source?.text,
    ticket && ticketText(ticket),
    phase && `The phase is named \`${phase}\`.`,
  ];
  const request = [
    oneLine(goal, LONGEST_REQUEST_KEPT),
    source && `(Described in ${source.name}.)`,
    ticket && `(Ticket ${ticket.id}: ${oneLine(ticket.title)})`,
  ];
  return {
    phase,
    text: text.filter(Boolean).join('\n\n'),
    request: request.filter(Boolean).join(' '),
    earlier: [],
    ticket: ticket ?? (key === undefined ? undefined : { id: key }),
  };
}

function ticketText({ id, title, parts }: Ticket): string {
  const sections = [{ heading: 'Title', text: title }, ...parts]
    .filter(({ text }) => text.trim() !== '')
    .map(({ heading, text }) => `### ${prose(heading)}\n\n${fenced(printable(text))}`);
  return renderTemplate('roles/planner-ticket.md', { id, parts: sections.join('\n\n') });
}

async function revisionBrief(
  root: string,
  { goal, phase: flag, from }: PlanInput,
  feedback: string,
): Promise<Brief> {
  if (feedback.trim() === '')
    throw new HarnessError('usage', '--revise is blank.', 'Say what should change.');
  if (goal !== undefined && flag !== undefined)
    throw new HarnessError('usage', 'A revision takes no new goal.', 'Put what should change into --revise.');
  const typed = flag ?? goal;
  const phase = typed === undefined ? await onlyDraft(root) : await findPhase(root, typed);
  const problem = await revisionProblem(root, phase);
  if (problem)
    throw new HarnessError('usage', `The phase ${phase} ${problem}.`, 'Edit its files, or plan a new phase.');

  const { steps } = await readPhaseIndex(root, phase);
  const earlier = [
    specPath(phase),
    ...steps.map(({ step }) => stepFilePath(phase, step)),
    phaseIndexPath(phase),
  ];
  const files = await Promise.all(
    earlier.map(async (path) => `## ${path}\n\n${fenced((await readTextFile(root, path)) ?? '')}`),
  );
  if (from !== undefined) files.unshift(readSource(root, from).text);
  const asked = (await readSpec(root, phase))?.request ?? '';
  return {
    phase,
    text: renderTemplate('roles/planner-revise.md', { phase, feedback, files: files.join('\n\n') }),
    request: `${asked} (Revised: ${oneLine(feedback, LONGEST_REQUEST_KEPT)})`.trim(),
    earlier,
  };
}

async function revisionProblem(root: string, phase: string): Promise<string | undefined> {
  if ((await readApproval(root, phase)).state === 'hand-written') return 'was not drafted by `harness plan`';
  const { steps } = await readPhaseIndex(root, phase);
  const started = steps.some(({ status, started_at }) => status !== 'pending' || started_at !== undefined);
  return started ? 'has started, so it is no longer a draft' : undefined;
}

async function onlyDraft(root: string): Promise<string> {
  const drafts: string[] = [];
  for (const phase of await listPhases(root)) {
    if (!(await revisionProblem(root, phase).catch(() => 'cannot be read'))) drafts.push(phase);
  }
  const [only] = drafts;
  if (only === undefined)
    throw new HarnessError('usage', 'There is no draft to revise.', 'Make one with `harness plan "<goal>"`.');
  if (drafts.length === 1) return only;
  throw new HarnessError('usage', `There are several drafts: ${listSome(drafts)}.`, 'Name one with --phase.');
}

function readSource(root: string, typed: string): { name: string; text: string } {
  const refuse = (cause: string): HarnessError =>
    new HarnessError('usage', `--from ${typed}: ${cause}`, 'Name a text file that describes the change.');
  const file = realPath(resolve(typed));
  if (isSecretPath(file)) throw refuse('It holds secrets, and would be sent to the model.');
  const bytes = inspectBytes(dirname(file), basename(file));
  const { value, diagnostics } = bytes.value
    ? inspectText(bytes.value, basename(file))
    : { ...bytes, value: undefined };
  if (!value) throw refuse(diagnostics[0]?.message ?? 'There is no such file.');
  if (value.text.trim() === '') throw refuse('The file is empty.');
  const name = isInside(root, file) ? toRepositoryPath(root, file) : basename(file);
  return { name, text: `## ${name}\n\n${fenced(value.text.replaceAll('\r\n', '\n'))}` };
}
