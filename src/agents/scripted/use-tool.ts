import type { Ajv, ErrorObject } from 'ajv';
import { stopsCommand } from '../../guard/ruling.ts';
import type { GuardSession } from '../../guard/session.ts';
import { errorCode, errorMessage } from '../../system/errors.ts';
import { countCharacters, firstCharacters } from '../../system/text.ts';
import { repositoryPathProblem } from './repository-path.ts';
import {
  type Access,
  type ToolContext,
  type Tool,
  ToolError,
  type ToolErrorCode,
  type ToolResult,
} from './tool.ts';

interface GuardedContext extends ToolContext {
  guard?: GuardSession;
}

/** `access` is absent when the call did not get past its arguments. */
export interface ToolUse {
  access?: Access;
  result: ToolResult;
}

const LONGEST_OUTPUT = 100_000;
let ajv: Ajv | undefined;

/** The arguments are checked first, so that no person is ever asked about a call that could not run. */
export async function useTool(
  { tool: name, args }: { tool: string; args: unknown },
  tools: readonly Tool[],
  context: GuardedContext,
): Promise<ToolUse> {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) {
    const names = tools.map((candidate) => candidate.name).join(', ');
    return { result: failure('unknown-tool', `There is no such tool. The tools are: ${names}.`) };
  }
  const invalid = await schemaProblem(tool, args);
  if (invalid) return { result: failure('invalid-arguments', invalid) };
  const access = tool.access(args);
  const problem = 'path' in access ? repositoryPathProblem(context.root, access.path) : undefined;
  if (problem) return { result: failure('invalid-arguments', `The path ${problem}.`) };
  return { access, result: await runIfAllowed(tool, args, access, context) };
}

async function runIfAllowed(
  tool: Tool,
  args: unknown,
  access: Access,
  context: GuardedContext,
): Promise<ToolResult> {
  const ruling = await (access.kind === 'run'
    ? context.guard?.ruleOnCommand(access.command, access.shell)
    : context.guard?.ruleOnFile(access.kind, access.path));
  const rule = ruling?.rule ?? undefined;
  if (ruling && stopsCommand(ruling)) {
    const code = ruling.decision === 'deny' ? 'denied' : 'needs-approval';
    return { ...failure(code, ruling.message ?? ruling.reason), rule };
  }
  try {
    return { ok: true, output: bounded(await tool.run(args, context)), rule };
  } catch (error) {
    if (error instanceof ToolError) return { ...failure(error.code, bounded(error.message)), rule };
    if (errorCode(error)) return { ...failure('failed', errorMessage(error)), rule };
    throw error;
  }
}

async function schemaProblem({ parameters }: Tool, args: unknown): Promise<string | undefined> {
  // ajv is slow to load, and compiles each schema once.
  ajv ??= new (await import('ajv')).Ajv({ allErrors: true });
  const validate = ajv.compile(parameters);
  return validate(args) ? undefined : validate.errors?.map(explain).join(' ');
}

function explain({ keyword, instancePath, params, message }: ErrorObject): string {
  if (keyword === 'additionalProperties') return `"${String(params.additionalProperty)}" is not an argument.`;
  if (keyword === 'required') return `"${String(params.missingProperty)}" is missing.`;
  return `"${instancePath.slice(1)}" ${message ?? 'is not valid'}.`;
}

function failure(error: ToolErrorCode, message: string): ToolResult {
  return { ok: false, error, message };
}

function bounded(output: string): string {
  return countCharacters(output) > LONGEST_OUTPUT
    ? `${firstCharacters(output, LONGEST_OUTPUT)}\n[The rest is left out.]`
    : output;
}
