import { writeFile } from 'node:fs/promises';
import { arch, release, type } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspectAgent } from '../../agents/open-agent.ts';
import { AGENT_KINDS } from '../../config/agent-kinds.ts';
import { configOrDefaults } from '../../config/load.ts';
import type { Config } from '../../config/schema.ts';
import { createOwnRepository } from '../../evals/sample.ts';
import { HarnessError } from '../../system/errors.ts';
import { ensureFolder, exists, withScratchFolder } from '../../system/files.ts';
import { packageFile } from '../../system/package-files.ts';
import { realPath } from '../../system/paths.ts';
import { isWindows } from '../../system/platform.ts';
import { keepAwake, loadKernel32 } from '../../system/process/kernel32.ts';
import { findProgram } from '../../system/process/programs.ts';
import { runProcess } from '../../system/process/run.ts';
import { runScript } from '../../system/shell.ts';
import { type DoctorReport, type ProbeResult, runProbes } from './doctor.ts';
import { needs, ok, type Probe, type ProbeAnswer, type ProbeContext, warning } from './probe.ts';
import { agentProbe, guardProbe, sandboxProbe } from './probes/agent.ts';
import { shellProbe } from './probes/machine.ts';
import { sdkProbe } from './probes/sdk.ts';

const TIMEOUT_MS = 120_000;
const AWKWARD_NAME = 'self test (é 한글)';
const REPORT_IT = 'Send this report to the maintainers of Harness.';
const NO_KOFFI = 'Install Harness with its optional package koffi, and let policy load its native module.';

async function systemProbe({ git }: ProbeContext): Promise<ProbeAnswer> {
  const version = /\d+\.\d+\.\d+/.exec((await git?.read(['version'])) ?? '')?.[0];
  return ok(
    `${type()} ${/^[\d.]+/.exec(release())?.[0]} ${arch()}, Node ${process.versions.node}, git ${version}`,
  );
}

async function dotnetProbe(context: ProbeContext): Promise<ProbeAnswer> {
  return ok(/^\.NET SDK \S*\w/.exec((await sdkProbe(context)).message)?.[0] ?? '.NET SDK');
}

async function scriptProbe({ folder }: ProbeContext): Promise<ProbeAnswer> {
  const script = `echo '${AWKWARD_NAME}'\ngit no-such-command\necho carried-on`;
  const { exitCode, stdout } = await runScript({ script, cwd: folder, timeoutMs: TIMEOUT_MS });
  if (exitCode === 0 || stdout.includes('carried-on'))
    throw failure('A script went on after a command failed.');
  if (!stdout.includes(AWKWARD_NAME)) throw failure("A script's output was garbled.");
  return ok('A script stops at its first failure, and its output is read as UTF-8');
}

async function pathProbe({ git }: ProbeContext): Promise<ProbeAnswer> {
  if (!git) return needs('git');
  const path = `${`${AWKWARD_NAME}/`.repeat(20)}file.txt`;
  await ensureFolder(dirname(join(git.root, path)));
  await writeFile(join(git.root, path), 'text\r\n');
  await git.run(['add', '--all']);
  await git.run(['commit', '--quiet', '--no-verify', '--message', 'chore: add a long path']);
  const committed = await git.read(['ls-tree', '-r', '-z', '--name-only', 'HEAD']);
  if (!committed.normalize().includes(path)) throw failure('git did not commit a long path as it was named.');
  return ok('git commits a path of over 260 characters that is not ASCII');
}

async function leftoverProbe({ folder }: ProbeContext): Promise<ProbeAnswer> {
  if (isWindows && !loadKernel32()) return warning('No Job Object holds the children of Harness.', NO_KOFFI);
  const program = { file: process.execPath, args: [packageFile('templates', 'self-test', 'leftover.cjs')] };
  const file = join(folder, 'leftover');
  await runProcess({ program, args: [file], cwd: folder, timeoutMs: TIMEOUT_MS });
  // The leftover deletes this file whenever it sees it.
  await sleep(500);
  await writeFile(file, '');
  await sleep(1000);
  if (!(await exists(file))) throw failure('A process outlived the command that started it.');
  return ok('A process whose parents have exited is ended');
}

async function awakeProbe(): Promise<ProbeAnswer> {
  if (!isWindows) return needs('Windows');
  const works = keepAwake(true) && keepAwake(false);
  return works
    ? ok('A run keeps the machine awake')
    : warning('The machine may sleep during a run.', NO_KOFFI);
}

const MACHINE_PROBES = Object.entries<Probe>({
  system: systemProbe,
  sdk: dotnetProbe,
  shell: shellProbe,
  script: scriptProbe,
  paths: pathProbe,
  children: leftoverProbe,
  awake: awakeProbe,
});

function probesOfAgent(kind: Config['agent']['kind'], folder: string, config: Config): [string, Probe][] {
  if (!findProgram(kind)) return [[kind, async () => needs(`${kind} on PATH`)]];
  const agent: ProbeContext['agent'] = () => inspectAgent(folder, { ...config.agent, kind });
  const probes = Object.entries({ [kind]: agentProbe, sandbox: sandboxProbe, guard: guardProbe });
  return probes.map(([id, probe]) => [id, (context) => probe({ ...context, agent })]);
}

/** Tries what depends on the platform, in a repository of its own and with each agent that is installed. */
export function runSelfTest(onResult: (result: ProbeResult) => void): Promise<DoctorReport> {
  return withScratchFolder(async (scratch) => {
    const folder = await ensureFolder(join(realPath(scratch), AWKWARD_NAME));
    const git = await createOwnRepository(folder, 'self-test');
    const config = configOrDefaults(folder);
    const kinds = AGENT_KINDS.filter((kind) => kind !== 'command');
    const probes = [...MACHINE_PROBES, ...kinds.flatMap((kind) => probesOfAgent(kind, folder, config))];
    const context = { folder, git, config, agent: () => inspectAgent(folder, config.agent) };
    const report = await runProbes(probes, context, (result) => onResult(withoutPrivateText(result)));
    return { ...report, probes: report.probes.map(withoutPrivateText) };
  });
}

const PATH_START = /\b[a-z]:[\\/]|\\\\|(?<![\w:/])\/\w/i;
const ERROR_CODE =
  /\b(NU|MSB|NETSDK|CS)\d{4}\b|CreateProcess\w+ failed: \d+|setup refresh had errors|\bE(ACCES|PERM|NOENT|BUSY|INVAL)\b/g;

/** Keeps Harness's own words. Of what another program printed, which follows a colon, only error codes stay. */
export function withoutPrivateText({ id, status, message, remedy }: ProbeResult): ProbeResult {
  const beforePath = (text: string): string => text.split(PATH_START)[0]?.trim() ?? '';
  const codes = [...new Set(message.match(ERROR_CODE))].join(', ');
  const own = beforePath(message.split(/: |\n/)[0] ?? '');
  return { id, status, message: codes ? `${own}: ${codes}` : own, remedy: remedy && beforePath(remedy) };
}

function failure(message: string): HarnessError {
  return new HarnessError('environment', message, REPORT_IT);
}
