import type { Shell } from '../../system/shell.ts';
import { portablePath } from '../locations.ts';
import { filesInPatch } from '../patch.ts';
import type { Call, FileAccess } from '../policy.ts';

// The one place that knows how the agents name their tools and arguments.

type ToolInput = Record<string, unknown>;

export interface HookInput {
  hook_event_name?: unknown;
  cwd?: unknown;
  tool_name?: unknown;
  tool_input?: unknown;
  stop_hook_active?: unknown;
}

/** An agent's tool call in the guard's terms. Throws if a tool that it knows lacks its arguments. */
export function toCall(input: HookInput, bashShell: Shell): Call {
  const tool = text(input.tool_name, 'tool_name');
  const cwd = portablePath(text(input.cwd, 'cwd'));
  // Copilot hands its patch tool over as an Edit whose input is the patch.
  if (tool === 'Edit' && typeof input.tool_input === 'string')
    return { tool, cwd, files: filesInPatch(input.tool_input) };
  const fields = fieldsOf(input.tool_input);
  if (tool !== 'Bash' && tool !== 'PowerShell') return { tool, cwd, files: filesOf(tool, fields) };
  return {
    tool,
    cwd,
    command: text(fields.command, 'command'),
    shell: tool === 'Bash' ? bashShell : 'powershell',
  };
}

function filesOf(tool: string, fields: ToolInput): FileAccess[] {
  const path = (): string => text(fields.file_path ?? fields.notebook_path ?? fields.path, 'file_path');
  switch (tool) {
    case 'apply_patch':
      return filesInPatch(text(fields.command, 'command'));
    case 'Read':
      return [{ access: 'read', path: path() }];
    case 'Grep':
      return [fields.path, fields.paths, fields.glob]
        .flat()
        .flatMap((it) => (typeof it === 'string' ? [{ access: 'read', path: it }] : []));
    case 'Write':
    case 'NotebookEdit':
      return [
        {
          access: 'write',
          path: path(),
          content: optional(fields.content ?? fields.new_source ?? fields.file_text),
        },
      ];
    case 'Edit':
    case 'MultiEdit': {
      const edits = Array.isArray(fields.edits) ? fields.edits.map(fieldsOf) : [fields];
      const all = (side: 'old' | 'new'): string =>
        edits.map((edit) => optional(edit[`${side}_string`] ?? edit[`${side}_str`])).join('\n');
      return [{ access: 'write', path: path(), edit: { removed: all('old'), added: all('new') } }];
    }
    default:
      return [];
  }
}

const fieldsOf = (value: unknown): ToolInput =>
  typeof value === 'object' && value !== null ? (value as ToolInput) : {};
const optional = (value: unknown): string => (typeof value === 'string' ? value : '');

function text(value: unknown, name: string): string {
  if (typeof value !== 'string') throw new Error(`the tool call has no ${name}`);
  return value;
}
