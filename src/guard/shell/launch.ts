import type { Shell } from '../../system/shell.ts';
import type { Command } from './command.ts';
import { BLOCK, DOWNLOADED, type Values } from './values.ts';

/** A command or a script that another command starts. */
export type Launch = { shell: Shell; cwd?: string; sameProcess?: boolean } & (
  | { words: readonly Values[]; input?: Values }
  | { script: string; args?: Values }
);

export type Launcher = (command: Command) => Launch[];

export function scripts(shell: Shell, texts: Values = []): Launch[] {
  return texts.filter((script) => !script.startsWith(BLOCK)).map((script) => ({ shell, script }));
}

export const downloadsIn = (values: Values): Values => values.filter((value) => value.includes(DOWNLOADED));

export const commandLine = (args: Values): string =>
  args.map((arg) => (/\s/.test(arg) ? `"${arg}"` : arg)).join(' ');
