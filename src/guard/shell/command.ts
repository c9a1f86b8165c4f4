import type { Shell } from '../../system/shell.ts';
import type { Values } from './values.ts';

/** One simple command, with its quoting resolved. */
export interface Command {
  shell: Shell;
  /** As it was written. */
  name: string;
  /** In lower case, with no folder, no .exe and no alias. A .NET method is `[type]::name` or `.name()`. */
  program: string;
  /** One entry for each argument as it was written. A list or a loop variable holds several values. */
  words: readonly Values[];
  args: Values;
  /** What is piped or redirected into it. */
  input: Values | undefined;
  cwd: string;
}

/** Makes a table that answers for any program name, `constructor` included. Keys are lists of names. */
export function byName<T>(entries: Record<string, T>): ReadonlyMap<string, T> {
  return new Map(
    Object.entries(entries).flatMap(([list, value]) => list.split(' ').map((name) => [name, value] as const)),
  );
}

export const names = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

const POWERSHELL_ALIASES = byName({
  'rm ri del erase rd rmdir': 'remove-item',
  'cat gc type': 'get-content',
  'cp copy cpi': 'copy-item',
  'mv move mi': 'move-item',
  'ren rni': 'rename-item',
  'ls dir gci': 'get-childitem',
  'cd sl chdir': 'set-location',
  'ni md mkdir': 'new-item',
  'echo write': 'write-output',
  'start saps': 'start-process',
  '% foreach': 'foreach-object',
  '? where': 'where-object',
  'pwd gl': 'get-location',
  'sal nal new-alias': 'set-alias',
  pushd: 'push-location',
  popd: 'pop-location',
  sc: 'set-content',
  ac: 'add-content',
  clc: 'clear-content',
  tee: 'tee-object',
  gi: 'get-item',
  gcm: 'get-command',
  sls: 'select-string',
  fhx: 'format-hex',
  ipcsv: 'import-csv',
  epcsv: 'export-csv',
  rvpa: 'resolve-path',
  select: 'select-object',
  sort: 'sort-object',
  iwr: 'invoke-webrequest',
  irm: 'invoke-restmethod',
  iex: 'invoke-expression',
  icm: 'invoke-command',
  tnc: 'test-netconnection',
});

export function programOf(name: string, shell: Shell): string {
  const file = name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1).toLowerCase();
  const alias = shell === 'powershell' && file.length === name.length && POWERSHELL_ALIASES.get(file);
  return alias || file.replace(/\.(exe|cmd|bat|com)$/, '');
}
