import { copyFile, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { configOrDefaults } from '../config/load.ts';
import { hookCommandLine } from '../guard/hook/command-line.ts';
import { minutesToMs } from '../system/clock.ts';
import { dotnetEnvironment, findDotnet } from '../system/dotnet.ts';
import { errorMessage } from '../system/errors.ts';
import { exists, withScratchFolder } from '../system/files.ts';
import { packageFile } from '../system/package-files.ts';
import { isWindows } from '../system/platform.ts';
import { runProcess } from '../system/process/run.ts';
import { maskSecrets } from '../system/secrets.ts';
import { WITHOUT_HOST_TOKENS } from './agent-process.ts';

export interface RestoreService {
  /** The sandbox must be able to write here. */
  folder: string;
  /** What the agent runs. */
  command: string;
}

const POLL_MS = 200;
const TIMEOUT_MINUTES = 15;

/**
 * While `use` runs, restores the solution whenever the agent asks, outside its sandbox. They talk through files,
 * which is all that every sandbox allows. A request carries nothing, so the agent chooses no argument.
 */
export function withRestoreService<T>(
  root: string,
  use: (service: RestoreService) => Promise<T>,
): Promise<T> {
  const { target } = configOrDefaults(root);
  return withScratchFolder(async (folder) => {
    const script = join(folder, 'restore.cjs');
    await copyFile(packageFile('templates', 'sandbox', 'restore.cjs'), script);
    const stop = new AbortController();
    const serving = serve(folder, () => restore(root, target, stop.signal), stop.signal);
    try {
      return await use({ folder, command: hookCommandLine(isWindows, process.execPath, script) });
    } finally {
      stop.abort();
      await serving;
    }
  });
}

async function serve(folder: string, answer: () => Promise<object>, stop: AbortSignal): Promise<void> {
  const answered = new Set<string>();
  while (!stop.aborted) {
    const names = await readdir(folder).catch(() => []);
    for (const name of names.filter((it) => it.endsWith('.request') && !answered.has(it))) {
      answered.add(name);
      // `wx` follows no link that the agent put in the answer's place.
      await writeFile(join(folder, `${name}.answer`), JSON.stringify(await answer()), { flag: 'wx' }).catch(
        () => {},
      );
    }
    await sleep(POLL_MS);
  }
}

async function restore(root: string, target: string, stop: AbortSignal): Promise<object> {
  try {
    const {
      exitCode = 1,
      stdout,
      stderr,
    } = await runProcess({
      program: findDotnet(),
      // The step may have renamed the solution.
      args: [
        'restore',
        join(root, (await exists(join(root, target))) ? target : configOrDefaults(root).target),
      ],
      cwd: root,
      env: { ...dotnetEnvironment(), ...WITHOUT_HOST_TOKENS },
      timeoutMs: minutesToMs(TIMEOUT_MINUTES),
      keepBytes: 20_000,
      stop,
    });
    return { exitCode, output: maskSecrets(stdout + stderr) };
  } catch (error) {
    return { exitCode: 1, output: errorMessage(error) };
  }
}
