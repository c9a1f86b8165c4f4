import { cp, readdir } from 'node:fs/promises';
import { homedir, release } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { dotnetEnvironment, findDotnet } from '../../system/dotnet.ts';
import { HarnessError } from '../../system/errors.ts';
import { readTextOrEmpty, withScratchFolder, writeAtomically } from '../../system/files.ts';
import { sha256 } from '../../system/hash.ts';
import { packageFile } from '../../system/package-files.ts';
import { userCacheFolder } from '../../system/paths.ts';
import { type ProcessResult, runProcess, succeeded } from '../../system/process/run.ts';
import { oneLine } from '../../system/text.ts';
import { NO_BUILD_SERVERS } from '../agent-process.ts';
import { parseLine } from '../turn.ts';
import { SANDBOX_REMEDY } from './faults.ts';
import type { Sandbox } from './sandbox.ts';

const limitsSchema = z.array(z.enum(['no-restore', 'single-node', 'no-tests']));

/** What dotnet cannot do in a sandbox. Each has a note for the agent in templates/sandbox. */
export type DotnetLimit = z.output<typeof limitsSchema>[number];

export type ProbeOutcome =
  | { limits: DotnetLimit[] }
  /** The probe failed outside the sandbox too, so it shows nothing of the sandbox. */
  | { unknown: string };

const OUTSIDE_TIMEOUT_MS = 300_000;

/** Restores, builds and tests a two-project solution in the sandbox. Throws if it cannot be built there. */
export function probeDotnet(sandbox: Sandbox, root: string): Promise<ProbeOutcome> {
  return withScratchFolder(async (folder) => {
    await cp(packageFile('templates', 'sandbox', 'probe'), folder, { recursive: true });
    // The project's feeds may be the only ones that this machine can reach.
    const feeds = (await readdir(root)).find((name) => name.toLowerCase() === 'nuget.config');
    if (feeds) await cp(join(root, feeds), join(folder, feeds), { dereference: true });
    const inside = (args: string): Promise<ProcessResult> => sandbox.run(`dotnet ${args}`, folder);
    const failureOutside = async (args: string): Promise<ProbeOutcome | undefined> => {
      const env = { ...dotnetEnvironment(), ...NO_BUILD_SERVERS };
      const request = { program: findDotnet(), args: args.split(' '), cwd: folder, env };
      const result = await runProcess({ ...request, timeoutMs: OUTSIDE_TIMEOUT_MS });
      return succeeded(result) ? undefined : { unknown: firstError(result) };
    };

    const limits: DotnetLimit[] = [];
    // The solution has a floating version, so with no cache a feed must be asked.
    if (!succeeded(await inside('restore --no-cache -m:1'))) {
      const unknown = await failureOutside('restore --no-cache');
      if (unknown) return unknown;
      limits.push('no-restore');
    }
    if (!succeeded(await inside('build --no-restore'))) {
      const build = await inside('build --no-restore -m:1');
      if (!succeeded(build)) return (await failureOutside('build --no-restore')) ?? cannotBuild(build);
      limits.push('single-node');
    }
    if (!succeeded(await inside('test --no-build -m:1'))) {
      const unknown = await failureOutside('test --no-build');
      if (unknown) return unknown;
      limits.push('no-tests');
    }
    return { limits };
  });
}

/** What the last probe found on this machine, with this version of Codex and this sandbox. */
export async function recallLimits(version: string, sandbox: Sandbox): Promise<DotnetLimit[] | undefined> {
  return parseLine(limitsSchema, await readTextOrEmpty(await limitsFile(version, sandbox)));
}

export async function rememberLimits(
  version: string,
  sandbox: Sandbox,
  limits: DotnetLimit[],
): Promise<void> {
  const file = await limitsFile(version, sandbox);
  // If it cannot be saved, the next run probes again.
  await writeAtomically(file, JSON.stringify(limits)).catch(() => undefined);
}

async function limitsFile(version: string, { args, userArgs }: Sandbox): Promise<string> {
  const config = await readTextOrEmpty(
    join(process.env.CODEX_HOME ?? join(homedir(), '.codex'), 'config.toml'),
  );
  // Only the lines that choose a sandbox: Codex itself adds others all the time.
  const choice = config.match(/^[^=\n]*(sandbox|mxc)[^=\n]*=.*/gm);
  const key = sha256(JSON.stringify([release(), args, userArgs, choice]));
  return join(userCacheFolder(), 'sandbox', `codex-${version}-${key.slice(0, 16)}.json`);
}

function cannotBuild(build: ProcessResult): never {
  const remedy = `Put dotnet on PATH, in a folder that the sandbox can read. Or: ${SANDBOX_REMEDY}`;
  throw new HarnessError(
    'environment',
    `Codex's sandbox cannot build a solution: ${firstError(build)}`,
    remedy,
  );
}

function firstError({ stdout, stderr }: ProcessResult): string {
  return oneLine(/\berror\b.*/.exec(stdout)?.[0] ?? (stderr || stdout), 300) || 'it printed nothing';
}
