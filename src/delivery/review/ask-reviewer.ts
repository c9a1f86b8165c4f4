import { join } from 'node:path';
import type { Config } from '../../config/schema.ts';
import { addTokens, NO_TOKENS, type Tokens } from '../../journal/call.ts';
import { incompleteness, mergeReplies, replyShape, type ReviewReply } from '../../state/verdict.ts';
import { pause } from '../../system/interruption.ts';
import { renderTemplate } from '../../system/package-files.ts';
import { oneLine } from '../../system/text.ts';
import { type Answer, type Consultant, replyRule } from '../consult.ts';
import { replySchemaOf } from '../reply.ts';
import { reviewPrompts, type ReviewSubject } from './prompts.ts';

export interface ReviewerCall {
  config: Config;
  consultant: Consultant;
  folder: string;
  onActivity(this: void, text: string): void;
}

const LONGEST_PROBLEM = 500;

/** Has every part of the diff reviewed. If one part gets no usable reply in two calls, there is no verdict. */
export async function askReviewer(
  subject: ReviewSubject,
  { config, consultant, folder, onActivity }: ReviewerCall,
): Promise<Answer<ReviewReply> & { parts: number }> {
  const schema = replySchemaOf(replyShape);
  const ids = subject.plan.criteria.map(({ id }) => id);
  const reserved = replyRule(schema).length + again('').length + LONGEST_PROBLEM;
  const prompts = reviewPrompts(subject, config.promptBudget, reserved);
  const parts = prompts.length;
  let tokens: Tokens = NO_TOKENS;

  const ask = async (prompt: string, name: string): Promise<Answer<ReviewReply>> => {
    const question = { prompt, schema, folder: join(folder, name), onActivity };
    const answer = await consultant.ask<ReviewReply>(question);
    tokens = addTokens(tokens, answer.tokens);
    const problem = answer.ok ? incompleteness(answer.reply, ids) : undefined;
    return problem ? { tokens, ok: false, problem } : answer;
  };

  const replies: ReviewReply[] = [];
  for (const [index, prompt] of prompts.entries()) {
    if (parts > 1) onActivity(`Reviewing part ${index + 1} of ${parts}`);
    let answer = await ask(prompt, `part${index + 1}`);
    if (!answer.ok && !answer.repositoryChanged) {
      onActivity(`Asking once more. ${answer.problem}`);
      if (answer.temporary) await pause(config.agent.retrySeconds * 1000);
      answer = await ask(prompt + again(answer.problem), `part${index + 1}-again`);
    }
    if (!answer.ok) return { ...answer, tokens, parts };
    replies.push(answer.reply);
  }
  return { ok: true, reply: mergeReplies(replies, ids), tokens, parts };
}

function again(problem: string): string {
  return renderTemplate('roles/reviewer-again.md', { problem: oneLine(problem, LONGEST_PROBLEM) });
}
