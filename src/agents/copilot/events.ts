import { existsSync } from 'node:fs';
import * as z from 'zod';
import { filesInPatch } from '../../guard/patch.ts';
import type { CallFault } from '../../journal/call.ts';
import { noCredit, unusableModel, usageLimit } from '../faults.ts';
import { parseLine, text, Turn } from '../turn.ts';
import { HOOKS_OFF, HOOKS_REMEDY } from './hooks.ts';

// Loose on purpose: Copilot adds event types and fields often.
const dataSchema = z.object({
  content: text,
  toolName: text,
  /** A patch is plain text. */
  arguments: z
    .union([z.string(), z.object({ command: text, path: text, pattern: text })])
    .optional()
    .catch(undefined),
  message: text,
  errorType: text,
  errorCode: text,
  statusCode: z.number().optional().catch(undefined),
});
const eventSchema = z.object({
  type: z.string(),
  exitCode: z.number().optional(),
  data: dataSchema.catch({}),
});

type EventData = z.output<typeof dataSchema>;

const LOGIN =
  'Run `copilot login`, or check your token and that your plan and organization allow Copilot CLI.';

export class CopilotTurn extends Turn {
  private lastError: EventData | undefined;
  private readonly stop = new AbortController();
  /** Aborted when a turn starts and the hook has not run: a policy can switch hooks off at any time. */
  readonly unguarded = this.stop.signal;

  constructor(
    root: string,
    onActivity: (text: string) => void,
    private readonly hookFile: string | undefined,
  ) {
    super(root, onActivity);
  }

  read(line: string): void {
    const event = parseLine(eventSchema, line);
    if (!event) return;
    const { type, data } = event;
    if (type === 'assistant.turn_start' && !this.started) this.start();
    if (type === 'session.error') this.lastError = data;
    if (type === 'result') {
      this.over = true;
      if (event.exitCode !== 0 && this.lastError) this.fault ??= classifyFailure(this.lastError);
    }
    if (type === 'assistant.message' && data.content) {
      this.reply = data.content;
      this.report(data.content);
    }
    if (type === 'tool.execution_start') this.report(this.describeToolCall(data));
  }

  /** With no login, Copilot stops before its first event. */
  override faultAtExit(stderr: string): CallFault | undefined {
    const message = this.started
      ? undefined
      : /No authentication information found.*|Authentication failed.*/.exec(stderr)?.[0];
    return message ? classifyFailure({ errorType: 'authentication', message }) : undefined;
  }

  private start(): void {
    this.started = true;
    if (!this.hookFile || existsSync(this.hookFile)) return;
    this.fault = { kind: 'setup', message: HOOKS_OFF, remedy: HOOKS_REMEDY };
    this.stop.abort();
  }

  private describeToolCall({ toolName, arguments: given }: EventData): string | undefined {
    if (typeof given === 'string')
      return `edit ${this.listFiles(filesInPatch(given).map(({ path }) => path))}`;
    if (given?.command) return `$ ${given.command}`;
    if (given?.path) return `${toolName === 'view' ? 'read' : 'edit'} ${this.listFiles([given.path])}`;
    return given?.pattern && `search ${given.pattern}`;
  }
}

/** Names a failure from session.error, which is Copilot's own report and never the project's text. */
export function classifyFailure({
  errorType,
  errorCode,
  statusCode = 0,
  message = 'The turn failed.',
}: EventData): CallFault {
  if (errorType === 'authentication' || errorType === 'authorization')
    return { kind: 'login', message: `Copilot is not logged in: ${message}`, remedy: LOGIN };
  if (errorType === 'policy')
    return { kind: 'setup', message, remedy: 'Ask who manages Copilot for your organization.' };
  if (errorType === 'quota' || statusCode === 402) return noCredit('Copilot', message);
  if (/weekly|global/.test(errorCode ?? '')) return usageLimit(message, undefined);
  if (errorType === 'context_limit' || /token count of \d+ exceeds the limit/.test(message))
    return { kind: 'context', message };
  if (statusCode === 404) return unusableModel(message);
  const lostConnection = statusCode === 0 && /Failed to get response|Could not connect/i.test(message);
  const temporary = errorType === 'rate_limit' || statusCode === 408 || statusCode >= 500 || lostConnection;
  return { kind: temporary ? 'service' : 'other', message };
}
