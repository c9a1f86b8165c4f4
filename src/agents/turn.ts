import { resolve } from 'node:path';
import * as z from 'zod';
import { type CallFault, type CallResult, NO_TOKENS, type Tokens } from '../journal/call.ts';
import { parseJson } from '../system/json.ts';
import { toRepositoryPath } from '../system/paths.ts';
import { listSome } from '../system/text.ts';
import { type AgentExit, type AgentProcess, runAgentProcess, stderrFault } from './agent-process.ts';

// Agents add and change fields often, so one of another type spoils no event.
export const count = z.number().catch(0);
export const text = z.string().optional().catch(undefined);

/** What an agent's lines of JSON have said of one call so far. */
export abstract class Turn {
  started = false;
  over = false;
  /** From the agent's own report of the turn's end, and never from text that the project printed. */
  fault: CallFault | undefined;
  tokens: Tokens = NO_TOKENS;
  reply: string | undefined;

  constructor(
    private readonly root: string,
    private readonly onActivity: (text: string) => void,
  ) {}

  abstract read(line: string): void;

  /** A fault that the agent does not report as one. */
  faultAtExit?(stderr: string): CallFault | undefined;

  protected report(activity: string | undefined): void {
    if (activity) this.onActivity(activity);
  }

  protected listFiles(paths: readonly string[]): string {
    const shown = paths.map((path) => toRepositoryPath(this.root, resolve(this.root, path)));
    return listSome(shown, 3);
  }
}

/** One call to an agent that reports in lines of JSON. `name` is the agent's, for a message. */
export async function runTurn(
  name: string,
  turn: Turn,
  agent: Omit<AgentProcess, 'onLine' | 'turnIsOver'>,
): Promise<CallResult> {
  const exit = await runAgentProcess({
    ...agent,
    onLine: (line) => turn.read(line),
    turnIsOver: () => turn.over,
  });
  const fault =
    turn.fault ?? turn.faultAtExit?.(exit.stderr) ?? exit.timeout ?? unreportedFault(name, turn, exit);
  return { exitCode: exit.exitCode, fault, tokens: turn.tokens, reply: turn.reply };
}

/** A bad argument, config or prompt stops an agent before its turn, and is reported on stderr alone. */
function unreportedFault(name: string, turn: Turn, exit: AgentExit): CallFault | undefined {
  const fault = stderrFault(exit);
  if (!fault || turn.started || !/^error\b/im.test(fault.message)) return fault;
  const remedy = `Check the settings of ${name} and "agent" in .harness/config.json, or run \`harness doctor\`.`;
  return { kind: 'setup', message: `${name} did not start: ${fault.message}`, remedy };
}

/** Undefined for a line that is not JSON of that shape. */
export function parseLine<T>(schema: z.ZodType<T>, line: string): T | undefined {
  return schema.safeParse(parseJson(line)).data;
}
