import { join, parse } from 'node:path';
import { readJsonDocument } from '../../config/json-document.ts';
import { addTokens, MOST_CALLS, NO_TOKENS, type Tokens } from '../../journal/call.ts';
import { phaseIndexPath, SCHEMAS_FOLDER } from '../../plan/layout.ts';
import { type PhasePlan, readPhasePlan } from '../../plan/phase-plan.ts';
import { bulletList, fenced } from '../../plan/prose.ts';
import { readTopIndex } from '../../plan/state.ts';
import { HarnessError } from '../../system/errors.ts';
import { exists } from '../../system/files.ts';
import { pause } from '../../system/interruption.ts';
import { newLogFolder } from '../../system/log-folder.ts';
import { renderTemplate } from '../../system/package-files.ts';
import { maskSecrets } from '../../system/secrets.ts';
import { oneLine } from '../../system/text.ts';
import { type ConsultOptions, openConsultant, replyRule } from '../consult.ts';
import { replySchemaOf } from '../reply.ts';
import { type Brief, type PlanInput, readBrief } from './brief.ts';
import { checkDraft, chosenNameProblem } from './check.ts';
import { type DraftContext, draftFiles, stepEntries, stepsWithSpec } from './files.ts';
import { plannerPrompt, promptAgain } from './prompt.ts';
import { revisedIndex } from './revised-index.ts';
import { type Draft, draftShape } from './shape.ts';
import { writePhaseFiles } from './write.ts';

interface PlanRequest extends PlanInput, ConsultOptions {
  /** Given when a person is there to answer. A blank answer keeps the planner's assumption. */
  ask?(this: void, question: string): Promise<string>;
}

export interface DraftedPhase {
  plan: PhasePlan;
  files: string[];
  /** After a revision: the folder that holds the draft as it was. */
  previous?: string;
  calls: number;
  tokens: Tokens;
}

interface ValidDraft extends Pick<DraftedPhase, 'calls' | 'tokens'> {
  draft: Draft;
  context: DraftContext;
  folder: string;
}

const MOST_QUESTIONS = 5;

/** `harness plan`. Only a draft that validates is written. The caller holds the work tree's lock. */
export async function draftPhase(request: PlanRequest): Promise<DraftedPhase> {
  const { root } = request.git;
  readTopIndex(root);
  const brief = await readBrief(request.git, request);
  const { draft, context, folder, calls, tokens } = await draftWithAnswers(request, brief);
  const files = new Map<string, string | Uint8Array>(draftFiles(draft, context));
  const earlier =
    brief.earlier.length > 0 ? readJsonDocument(root, phaseIndexPath(context.phase)) : undefined;
  const revised = earlier && revisedIndex(earlier, stepEntries(stepsWithSpec(draft, context.phase)));
  if (revised) files.set(earlier.file, revised.bytes);
  const dropped = brief.earlier.filter((path) => !files.has(path)).map((path) => [path, undefined] as const);
  const previous = earlier && join(folder, 'previous');
  await writePhaseFiles(root, context.phase, new Map([...files, ...dropped]), previous);
  for (const warning of revised?.warnings ?? []) request.onWarning?.(warning);
  return {
    plan: await readPhasePlan(root, context.phase),
    files: [...files.keys()],
    previous,
    calls,
    tokens,
  };
}

/** The planner must explore before it knows what to ask, so its questions come with a first draft. */
async function draftWithAnswers(request: PlanRequest, brief: Brief): Promise<ValidDraft> {
  const first = await obtainDraft(request, brief);
  const answers: string[] = [];
  for (const question of first.draft.unknowns.slice(0, MOST_QUESTIONS)) {
    const answer = (await request.ask?.(question))?.trim();
    if (answer) answers.push(`${oneLine(question, 1000).replace(/ ?Assumed:.*/, '')} Answer: ${answer}`);
  }
  if (answers.length === 0) return first;
  const values = { answers: bulletList(answers), draft: fenced(JSON.stringify(first.draft), 'json') };
  const second = await obtainDraft(request, {
    ...brief,
    text: `${brief.text}\n\n${renderTemplate('roles/planner-answers.md', values)}`,
    request: [brief.request, ...answers.map((answer) => `(${answer})`)].join(' '),
  });
  return { ...second, calls: first.calls + second.calls, tokens: addTokens(first.tokens, second.tokens) };
}

async function obtainDraft(request: PlanRequest, brief: Brief): Promise<ValidDraft> {
  const { git, config, onActivity } = request;
  const schema = replySchemaOf(draftShape);
  const reserved = replyRule(schema).length;
  const first = await plannerPrompt(git.root, brief, config.promptBudget, reserved);
  const consultant = await openConsultant({ ...request, role: 'planner', phase: brief.phase });
  const folder = await newLogFolder(join(git.stateDir, 'delivery', 'plan'));
  let [prompt, tokens] = [first, NO_TOKENS];

  for (let calls = 1; ; calls++) {
    const question = { prompt, schema, folder: join(folder, `call${calls}`), onActivity };
    const answer = await consultant.ask<Draft>(question);
    tokens = addTokens(tokens, answer.tokens);
    const draft = answer.ok ? answer.reply : undefined;
    const context = await draftContext(request, brief, draft?.phase ?? '');
    const problems = answer.ok ? await problemsOf(git.root, answer.reply, context, brief) : [answer.problem];
    if (draft && problems.length === 0) return { draft, context, folder, calls, tokens };

    const temporary = !answer.ok && answer.temporary === true;
    if (calls === MOST_CALLS) throw outOfCalls(problems, temporary, folder);
    onActivity(`Call ${calls} of ${MOST_CALLS} gave no valid draft. ${problems.join(' ')}`);
    if (temporary) await pause(config.agent.retrySeconds * 1000 * calls);
    else prompt = promptAgain(first, problems, draft, config.promptBudget - reserved);
  }
}

async function draftContext(
  { git, config }: PlanRequest,
  brief: Brief,
  chosenName: string,
): Promise<DraftContext> {
  const schema = `${SCHEMAS_FOLDER}/phase.schema.json`;
  return {
    phase: brief.phase ?? chosenName,
    project: parse(config.target).name,
    request: maskSecrets(brief.request),
    ticket: brief.ticket,
    schema: (await exists(join(git.root, schema))) ? `../../${schema}` : undefined,
  };
}

async function problemsOf(
  root: string,
  draft: Draft,
  context: DraftContext,
  brief: Brief,
): Promise<string[]> {
  const badName = brief.phase === undefined ? await chosenNameProblem(root, context.phase) : undefined;
  // The rest is checked under a harmless name, so that one more call can fix everything.
  const rest = await checkDraft(root, draft, badName ? { ...context, phase: 'draft' } : context);
  return badName ? [`${badName} Choose another name.`, ...rest] : rest;
}

function outOfCalls(problems: string[], temporary: boolean, folder: string): HarnessError {
  return new HarnessError(
    temporary ? 'environment' : 'failed',
    `The planner gave no valid draft in ${MOST_CALLS} calls, so nothing was written. In the last:\n${bulletList(problems.map((problem) => oneLine(problem, 1000)))}`,
    `${temporary ? 'Try again later.' : 'Make the goal more exact, or write the phase with `harness new`.'} The replies are in ${folder}`,
  );
}
