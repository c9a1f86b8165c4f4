import { accessSync, constants, readFileSync, readlinkSync, statSync } from 'node:fs';
import path from 'node:path';
import { orElse } from '../errors.ts';

/** What to start: an absolute file that needs no shell, and the arguments that come first. */
export interface Program {
  file: string;
  args: readonly string[];
  /** Laid over the environment whenever it is started. */
  env?: NodeJS.ProcessEnv;
}

/** The machine as program lookup sees it, so that the Windows rules can be tested anywhere. */
export interface Host {
  platform: NodeJS.Platform;
  searchPath: string;
  node: string;
  isProgram(file: string): boolean;
  readText(file: string): string;
  /** What a link that cannot be followed, such as an app execution alias, points at. */
  aliasTarget?(file: string): string | undefined;
}

const NODE_SCRIPT = /\.[cm]?js$/i;
const SHIM_COMMAND = /"((?:%~dp0|%dp0%|[a-z]:|\\\\)[^"%]+)"\s+%\*/gi;
// Yarn's global shim starts a second shim.
const LONGEST_SHIM_CHAIN = 3;

const programsFound = new Map<string, Program>();

/**
 * Finds a program on PATH, or at an absolute path. The working folder and relative PATH entries are never
 * searched, and an answer stands for the whole run, since the agent could plant a program.
 */
export function findProgram(name: string, host?: Host): Program | undefined {
  if (host) return search(name, host);
  const key = `${process.env.PATH}\0${name}`;
  const program = programsFound.get(key) ?? search(name, thisHost());
  if (program) programsFound.set(key, program);
  return program;
}

/** A search path without the apps of the Store and winget, which cannot start under a restricted token. */
export function withoutStoreApps(searchPath: string): string {
  return searchPath
    .split(';')
    .filter((folder) => !/[\\/]WindowsApps([\\/]|"?$)/i.test(folder))
    .join(';');
}

/** The file that a .cmd shim of npm, pnpm or yarn starts. */
function shimTarget(shim: string, text: string): string | undefined {
  const target = [...text.matchAll(SHIM_COMMAND)].at(-1)?.[1];
  if (!target) return undefined;
  return path.win32.resolve(path.win32.dirname(shim), target.replace(/^(%~dp0|%dp0%)\\?/i, ''));
}

function search(name: string, host: Host): Program | undefined {
  for (const file of placesOf(name, host).flatMap((place) => withExtensions(place, host))) {
    const program = programAt(file, host);
    if (program) return program;
  }
  return undefined;
}

function placesOf(name: string, host: Host): string[] {
  const paths = host.platform === 'win32' ? path.win32 : path.posix;
  if (paths.isAbsolute(name)) return [name];
  if (paths.basename(name) !== name) return [];
  return host.searchPath
    .split(paths.delimiter)
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => paths.isAbsolute(folder))
    .map((folder) => paths.join(folder, name));
}

function withExtensions(file: string, host: Host): string[] {
  if (host.platform !== 'win32' || /\.(exe|cmd|[cm]?js)$/i.test(file)) return [file];
  // PowerShell's Get-Command names the .ps1 twin of a shim.
  const base = file.replace(/\.ps1$/i, '');
  return [`${base}.exe`, `${base}.cmd`];
}

function programAt(file: string, host: Host, shimsFollowed = 0): Program | undefined {
  if (!host.isProgram(file)) {
    const target = host.platform === 'win32' ? host.aliasTarget?.(file) : undefined;
    return target && /\.exe$/i.test(target) && host.isProgram(target)
      ? { file: target, args: [] }
      : undefined;
  }
  if (NODE_SCRIPT.test(file)) return { file: host.node, args: [file] };
  if (host.platform !== 'win32' || /\.exe$/i.test(file)) return { file, args: [] };
  const text = host.readText(file);
  if (/^#!.*\bnode\b/.test(text)) return { file: host.node, args: [file] };
  // Node refuses to start a .cmd, and cmd.exe would mangle the arguments.
  const target =
    /\.cmd$/i.test(file) && shimsFollowed < LONGEST_SHIM_CHAIN ? shimTarget(file, text) : undefined;
  return target ? programAt(target, host, shimsFollowed + 1) : undefined;
}

export function thisHost(): Host {
  return {
    platform: process.platform,
    searchPath: process.env.PATH ?? '',
    node: process.execPath,
    readText: (file) => readFileSync(file, 'utf8'),
    aliasTarget: (file) => orElse(() => readlinkSync(file), undefined),
    isProgram: (file) =>
      orElse(() => {
        accessSync(file, NODE_SCRIPT.test(file) ? constants.R_OK : constants.X_OK);
        return statSync(file).isFile();
      }, false),
  };
}
