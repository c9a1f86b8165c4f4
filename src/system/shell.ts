import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { batchFile } from './batch-file.ts';
import { HarnessError } from './errors.ts';
import { exists, withScratchFolder } from './files.ts';
import { packageFile } from './package-files.ts';
import { isWindows, PLATFORM_SHELL } from './platform.ts';
import { findProgram, type Program, thisHost } from './process/programs.ts';
import { type ProcessRequest, type ProcessResult, runProcess } from './process/run.ts';
import { oneLine } from './text.ts';

export const SHELLS = ['bash', 'powershell', 'cmd'] as const;
export type Shell = (typeof SHELLS)[number];

export interface ScriptRequest extends Pick<ProcessRequest, 'cwd' | 'env' | 'input' | 'uninterruptible'> {
  script: string;
  /** The platform's own by default, and where this one is missing. */
  shell?: Shell;
  timeoutMs: number;
}

interface Dialect {
  find(): Program | undefined;
  fileName: string;
  content(script: string, cwd: string): string;
  args(file: string): string[];
}

const POWERSHELL_FLAGS = ['-NoLogo', '-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass'];

const DIALECTS: Record<Shell, Dialect> = {
  powershell: {
    find: () => findProgram('pwsh') ?? windowsPowerShell(),
    fileName: 'script.ps1',
    content: (script) => script,
    args: (file) => [...POWERSHELL_FLAGS, '-File', packageFile('templates', 'shell', 'run.ps1'), file],
  },
  bash: {
    find: () => (isWindows ? findGitBash() : (findProgram('bash') ?? findProgram('/bin/bash'))),
    fileName: 'script.sh',
    content: (script) => `${script.replaceAll('\r\n', '\n')}\n`,
    args: (file) => ['--noprofile', '--norc', '-e', '-o', 'pipefail', file],
  },
  cmd: {
    find: () => systemProgram('cmd.exe'),
    fileName: 'script.cmd',
    content: batchFile,
    args: (file) => ['/d', '/c', 'call', file],
  },
};

/** Runs a person's script, which ends at its first failing command. */
export async function runScript({
  script,
  shell: wanted,
  ...request
}: ScriptRequest): Promise<ProcessResult & { shell: Shell }> {
  const shell = shellFor(wanted);
  const dialect = DIALECTS[shell];
  const program = dialect.find();
  if (!program)
    throw new HarnessError('environment', `${shell} was not found.`, 'Install it, or put it on PATH.');
  if (shell === 'cmd') refuseNetworkFolder(request.cwd);
  return withScratchFolder(async (folder) => {
    // A file has no length limit and needs no quoting.
    const file = join(folder, dialect.fileName);
    await writeFile(file, dialect.content(script, request.cwd));
    const result = await runProcess({ ...request, program, args: dialect.args(file) });
    if (shell === 'powershell') await refuseUnstarted(file, result);
    return { ...result, shell };
  });
}

/** The shell that runScript will really use. */
export function shellFor(wanted?: Shell): Shell {
  return wanted && DIALECTS[wanted].find() ? wanted : PLATFORM_SHELL;
}

/** Whether PowerShell scripts would run in 5.1, for want of PowerShell 7. */
export function usesWindowsPowerShell(): boolean {
  return isWindows && !findProgram('pwsh');
}

/** The shell in which an agent with this environment runs a command line, which is its last argument. */
export function commandShell(env: NodeJS.ProcessEnv = {}): Program | undefined {
  if (!isWindows) return { file: '/bin/sh', args: ['-c'] };
  const shell =
    findProgram('pwsh', { ...thisHost(), searchPath: env.PATH ?? process.env.PATH ?? '' }) ??
    findProgram(join(process.env.ProgramFiles ?? 'C:\\Program Files', 'PowerShell/7/pwsh.exe')) ??
    windowsPowerShell();
  return shell && { ...shell, args: [...shell.args, '-NoProfile', '-NonInteractive', '-Command'], env };
}

function windowsPowerShell(): Program | undefined {
  return systemProgram('WindowsPowerShell/v1.0/powershell.exe');
}

/** cmd.exe would run the script in the Windows folder instead. A mapped drive resolves to such a path too. */
function refuseNetworkFolder(cwd: string): void {
  if (!cwd.startsWith('\\\\')) return;
  const remedy = 'Give the commands to PowerShell instead, or move the repository to a local drive.';
  throw new HarnessError('environment', `cmd.exe cannot work in the network folder ${cwd}.`, remedy);
}

/** run.ps1 deletes the script once it has read it. A company's policy can stop it sooner, which no step can fix. */
async function refuseUnstarted(file: string, { ending, stderr }: ProcessResult): Promise<void> {
  if (ending !== 'exited' || !(await exists(file))) return;
  throw new HarnessError(
    'environment',
    `PowerShell did not start the script: ${oneLine(stderr, 400)}`,
    'If a group policy forbids unsigned scripts or enforces Constrained Language Mode, give the commands to cmd or bash instead.',
  );
}

function systemProgram(name: string): Program | undefined {
  return isWindows ? findProgram(join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', name)) : undefined;
}

/** The bash.exe on a Windows PATH usually starts WSL, which has neither the SDK nor the same paths. */
function findGitBash(): Program | undefined {
  const git = findProgram('git');
  if (!git) return undefined;
  return ['..', '../..']
    .map((up) => findProgram(join(dirname(git.file), up, 'bin', 'bash.exe')))
    .find((program) => program !== undefined);
}
