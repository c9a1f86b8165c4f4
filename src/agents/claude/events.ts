import * as z from 'zod';
import { addTokens, NO_TOKENS, type Tokens } from '../../journal/call.ts';
import { count, parseLine, text, Turn } from '../turn.ts';
import { classifyFailure, type ClaudeFailure } from './faults.ts';

const usageSchema = z.object({
  input_tokens: count,
  cache_creation_input_tokens: count,
  cache_read_input_tokens: count,
  output_tokens: count,
});

const blockSchema = z.object({
  text,
  name: text,
  input: z.object({ command: text, file_path: text, notebook_path: text, pattern: text }).optional(),
});

// Loose on purpose: Claude Code adds event types and fields often.
const eventSchema = z.object({
  type: z.string(),
  subtype: text,
  error: text,
  message: z
    .object({ id: z.string(), content: z.array(blockSchema), usage: usageSchema.optional() })
    .optional()
    .catch(undefined),
  rate_limit_info: z.object({ status: text, resetsAt: z.number().optional() }).optional().catch(undefined),
  is_error: z.boolean().optional(),
  result: text,
  errors: z.array(z.string()).optional().catch(undefined),
  terminal_reason: text,
  structured_output: z.unknown().optional(),
  usage: usageSchema.optional().catch(undefined),
});

type ClaudeEvent = z.output<typeof eventSchema>;

export class ClaudeTurn extends Turn {
  /** By message, since one message comes as an event for each of its blocks. */
  private readonly spent = new Map<string, Tokens>();
  private lastError: string | undefined;
  private limit: ClaudeFailure['limit'];

  read(line: string): void {
    const event = parseLine(eventSchema, line);
    if (!event) return;
    this.started = true;
    if (event.type === 'assistant') this.readMessage(event);
    if (event.type === 'result') this.readResult(event);
    if (event.subtype === 'api_retry') this.report(`Retrying after a fault (${event.error ?? 'unknown'})`);
    const limit = event.rate_limit_info;
    if (limit) this.limit = limit.status === 'rejected' ? { resetsAt: limit.resetsAt } : undefined;
  }

  private readMessage({ message, error }: ClaudeEvent): void {
    this.lastError = error;
    if (message?.usage && !this.over) {
      this.spent.set(message.id, tokensOf(message.usage));
      // A call that is ended has no total, and its messages give a lower bound.
      this.tokens = [...this.spent.values()].reduce(addTokens, NO_TOKENS);
    }
    for (const block of message?.content ?? []) this.report(block.text ?? this.describeToolCall(block));
  }

  private readResult(event: ClaudeEvent): void {
    const { result, structured_output: structured } = event;
    this.over = true;
    if (event.usage) this.tokens = tokensOf(event.usage);
    if (!event.is_error) {
      this.reply = structured === undefined ? result : JSON.stringify(structured);
      return;
    }
    this.fault = classifyFailure({
      message: result || event.errors?.join(' ') || `The turn failed (${event.subtype ?? 'no cause given'}).`,
      error: this.lastError,
      reason: event.terminal_reason,
      limit: this.limit,
    });
  }

  private describeToolCall({ name, input }: z.output<typeof blockSchema>): string | undefined {
    if (input?.command) return `$ ${input.command}`;
    const file = input?.file_path ?? input?.notebook_path;
    if (!file) return input?.pattern && `search ${input.pattern}`;
    return `${name === 'Read' ? 'read' : 'edit'} ${this.listFiles([file])}`;
  }
}

function tokensOf(usage: z.output<typeof usageSchema>): Tokens {
  const cached = usage.cache_read_input_tokens;
  const input = usage.input_tokens + usage.cache_creation_input_tokens + cached;
  return { input, cached, output: usage.output_tokens };
}
