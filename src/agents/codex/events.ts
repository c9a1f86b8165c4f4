import * as z from 'zod';
import { addTokens, type CallFault } from '../../journal/call.ts';
import { count, parseLine, Turn } from '../turn.ts';
import { classifyFailure, startFailure } from './faults.ts';

// Loose on purpose: Codex adds event types and fields often.
const eventSchema = z.object({
  type: z.string(),
  message: z.string().optional(),
  error: z.object({ message: z.string() }).optional(),
  usage: z.object({ input_tokens: count, cached_input_tokens: count, output_tokens: count }).optional(),
  item: z
    .object({
      type: z.string(),
      command: z.string().optional(),
      text: z.string().optional(),
      aggregated_output: z.string().optional(),
      exit_code: z.number().nullish(),
      status: z.string().optional(),
      changes: z.array(z.object({ path: z.string() })).optional(),
    })
    .optional(),
});

type CodexEvent = z.output<typeof eventSchema>;

export class CodexTurn extends Turn {
  private ranCommand = false;
  private notStarted: CallFault | undefined;

  read(line: string): void {
    const event = parseLine(eventSchema, line);
    if (!event) return;
    if (event.type === 'turn.started') this.started = true;
    if (event.type === 'turn.completed' || event.type === 'turn.failed') this.over = true;
    // `error` events also occur in calls that succeed.
    if (event.type === 'turn.failed')
      this.fault = classifyFailure(event.error?.message ?? 'The turn failed.');
    if (event.item?.type === 'agent_message') this.reply = event.item.text;
    if (event.type === 'item.completed' && event.item?.type === 'command_execution') {
      // The sandbox's own complaint comes before any output of the command.
      const start = event.item.aggregated_output?.slice(0, 500).trimStart().split('\n')[0] ?? '';
      const failure = event.item.exit_code === 0 ? undefined : startFailure(start);
      this.notStarted ??= failure;
      this.ranCommand ||= !failure;
    }
    if (event.usage) {
      const { input_tokens: input, cached_input_tokens: cached, output_tokens: output } = event.usage;
      this.tokens = addTokens(this.tokens, { input, cached, output });
    }
    this.report(this.describe(event));
  }

  /** Codex ends a turn normally also when not one of its commands could start. */
  override faultAtExit(stderr: string): CallFault | undefined {
    return this.ranCommand ? undefined : (this.notStarted ?? startFailure(stderr));
  }

  private describe({ type, item, message }: CodexEvent): string | undefined {
    if (type === 'error') return message;
    if (type === 'item.started' && item?.command) return `$ ${withoutShell(item.command)}`;
    if (type !== 'item.completed') return undefined;
    if (!item?.changes) return item?.text;
    const files = this.listFiles(item.changes.map(({ path }) => path));
    return `${item.status === 'failed' ? 'could not edit' : 'edit'} ${files}`;
  }
}

/** `/bin/bash -lc 'dotnet test'` is shown as `dotnet test`. */
function withoutShell(command: string): string {
  const shell = /^.{0,200}?(?:sh|powershell)(?:\.exe)?['"]? (?:-NoProfile )?-(?:l?c|Command) /i;
  return command.replace(shell, '').replace(/^(['"])(.*)\1$/s, '$2');
}
