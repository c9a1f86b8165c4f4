import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTextOrEmpty } from '../../system/files.ts';
import { maskedJson } from '../../system/secrets.ts';
import { oneLine } from '../../system/text.ts';
import { RAW_OUTPUT_FILES } from '../agent.ts';
import type { Access } from './tool.ts';
import type { ToolUse } from './use-tool.ts';

export type ToolTurn = { type: 'tool'; tool: string; args: unknown } & ToolUse;

export type TranscriptTurn =
  | ToolTurn
  | { type: 'say'; text: string }
  | { type: 'report'; status: string; text: string }
  /** A limit was reached, so this turn was not taken. */
  | { type: 'stop'; kind: string; message: string };

const VERSION = 1;

/** The scripted agent's raw output: one line of JSON for each turn, written as it is taken. */
export class Transcript {
  private readonly file: string;
  private turns = 0;

  constructor(folder: string) {
    this.file = join(folder, RAW_OUTPUT_FILES.stdout);
    writeFileSync(this.file, '');
  }

  add(turn: TranscriptTurn): void {
    appendFileSync(this.file, `${maskedJson({ v: VERSION, turn: ++this.turns, ...turn })}\n`);
  }
}

export async function readTranscript(folder: string): Promise<TranscriptTurn[]> {
  const text = await readTextOrEmpty(join(folder, RAW_OUTPUT_FILES.stdout));
  return text.split('\n').flatMap((line) => (line ? [JSON.parse(line) as TranscriptTurn] : []));
}

/** A turn as a line of the journal. */
export function describeTurn(turn: TranscriptTurn): string {
  switch (turn.type) {
    case 'say':
      return turn.text;
    case 'report':
      return `report ${turn.status}: ${turn.text}`;
    case 'stop':
      return turn.message;
    case 'tool': {
      const { tool, access, result } = turn;
      const action = access ? describeAccess(tool, access) : tool;
      return result.ok ? action : `${action} → ${result.error}: ${oneLine(result.message, 300)}`;
    }
  }
}

/** Commands and edits read as those of the other agents do. */
function describeAccess(tool: string, access: Access): string {
  if (access.kind === 'run') return `$ ${access.command}`;
  return `${access.kind === 'write' ? 'edit' : tool} ${access.path}`;
}
