import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, win32 } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProgram } from './process/programs.ts';

/** An opener that has not failed by now may be the browser itself, which stays until the person closes it. */
const WAIT_MS = 2000;

/** Shows a file in the program that the person has chosen for its kind. False if that could not be started. */
export async function openFile(path: string): Promise<boolean> {
  const [name, ...args] = openerFor(path, process.platform, process.env);
  const program = findProgram(name);
  if (!program) return false;
  // Not through runProcess, which waits for a program and ends whatever it leaves behind.
  const child = spawn(program.file, [...program.args, ...args], {
    cwd: dirname(path),
    detached: true,
    stdio: 'ignore',
  });
  child.unref();
  const timer = new AbortController();
  const ended = once(child, 'exit').then(
    ([code]) => code === 0,
    () => false,
  );
  return Promise.race([ended, sleep(WAIT_MS, true, timer)]).finally(() => timer.abort());
}

/** No shell sees the path: `cmd /c start` would obey an `&` in it, and Explorer would split it at a comma. */
export function openerFor(
  path: string,
  platform: NodeJS.Platform,
  env: NodeJS.ProcessEnv,
): [program: string, ...args: string[]] {
  if (platform !== 'win32') return [platform === 'darwin' ? 'open' : 'xdg-open', path];
  const rundll = win32.join(env.SystemRoot ?? String.raw`C:\Windows`, 'System32', 'rundll32.exe');
  return [rundll, 'url.dll,FileProtocolHandler', path];
}
