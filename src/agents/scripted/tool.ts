import * as z from 'zod';
import type { TOOL_ERRORS } from '../../plan/scenario-schema.ts';
import type { Shell } from '../../system/shell.ts';

/** What the guard rules on. A path is relative to the repository. */
export type Access =
  | { kind: 'read' | 'write'; path: string }
  | { kind: 'run'; command: string; shell: Shell };

/** One narrow thing that the scripted agent can do. `run` gets only arguments that were checked and allowed. */
export interface Tool<Args = unknown> {
  name: string;
  /** A read-only call does not have it. */
  changes?: boolean;
  /** As a JSON Schema, the form in which a model is given a tool. */
  parameters: object;
  access(args: Args): Access;
  run(args: Args, context: ToolContext): Promise<string>;
}

export interface ToolContext {
  root: string;
  /** Added to the environment of a command. */
  env: Record<string, string>;
}

export type ToolErrorCode = (typeof TOOL_ERRORS)[number];

/** `rule` is the guard's rule that stopped the call, or warned of it. */
export type ToolResult =
  | { ok: true; output: string; rule?: string }
  | { ok: false; error: ToolErrorCode; message: string; rule?: string };

/** Thrown by a tool. It goes back to the agent as a result, and the call goes on. */
export class ToolError extends Error {
  constructor(
    readonly code: ToolErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** One schema gives both the JSON Schema and the type of the arguments. */
export function defineTool<Args>(
  tool: Omit<Tool<Args>, 'parameters'> & { parameters: z.ZodType<Args> },
): Tool<Args> {
  // This dialect says `nullable`, where the others make a union, whose errors are hard to read.
  return { ...tool, parameters: z.toJSONSchema(tool.parameters, { target: 'openapi-3.0' }) };
}

export const PATH_PARAMETER = z.string().min(1).max(260);
