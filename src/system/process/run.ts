import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { awakeTimer } from '../clock.ts';
import { HarnessError } from '../errors.ts';
import { interruption, throwIfInterrupted } from '../interruption.ts';
import { isWindows } from '../platform.ts';
import { mergeEnvironments } from './environment.ts';
import { OutputTail } from './output-tail.ts';
import type { Program } from './programs.ts';
import { ProcessTree } from './tree.ts';

export interface ProcessRequest {
  program: Program;
  args: readonly string[];
  cwd: string;
  /** The whole environment; Harness's own by default. */
  env?: NodeJS.ProcessEnv;
  /** Written to stdin, which is then closed. A stream keeps it open until the stream ends. */
  input?: string | Uint8Array | Readable;
  /** Time asleep does not count toward either limit. */
  timeoutMs?: number;
  silenceMs?: number;
  /** While this holds, neither limit's clock runs. */
  isPaused?(this: void): boolean;
  /** Ends the process tree early. An interruption does so without this. */
  stop?: AbortSignal;
  /** What becomes of processes that outlive this one. By default they are ended at once. */
  leftovers?: 'end' | 'end-with-run' | 'keep';
  /** Runs to its end despite an interruption: for short work that keeps the state whole. */
  uninterruptible?: boolean;
  /** How much of the end of each stream the result holds. */
  keepBytes?: number;
  onOutput?(stream: 'stdout' | 'stderr', chunk: Buffer): void;
}

export interface ProcessResult {
  /** Undefined when a signal ended the process, or on Windows when Harness did. */
  exitCode: number | undefined;
  ending: 'exited' | 'timeout' | 'silence' | 'stopped';
  stdout: string;
  stderr: string;
  durationMs: number;
}

const DEFAULT_KEEP_BYTES = 16 * 1024 * 1024;
const DRAIN_MS = 1000;

/** Runs a program with no shell. Throws only if it cannot start or Harness is interrupted. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  // Loaded here so that commands that start nothing do not pay for it.
  const { execa } = await import('execa');
  if (!request.uninterruptible) throwIfInterrupted();
  checkStartable(request);
  const started = performance.now();
  const tree = new ProcessTree(request.leftovers ?? 'end');
  const child = execa(request.program.file, [...request.program.args, ...request.args], {
    cwd: request.cwd,
    env: mergeEnvironments([request.env ?? process.env, request.program.env ?? {}, tree.mark]),
    extendEnv: false,
    ...(request.input === undefined ? { stdin: 'ignore' } : { input: request.input }),
    buffer: false,
    encoding: 'buffer',
    reject: false,
    cleanup: false,
    // A session of its own has no terminal to prompt on, and can be signalled as a group. On Windows, execa
    // gives the child a hidden console of its own, so Ctrl+C reaches only Harness there too.
    detached: !isWindows,
  });
  if (child.pid === undefined) throw cannotStart(request, (await child).originalMessage ?? 'unknown cause');
  tree.started(child.pid, child);

  const watch = watchLimits(request, tree);
  const stdout = collect('stdout', child.stdout, request, watch);
  const stderr = collect('stderr', child.stderr, request, watch);
  await once(child, 'exit');
  watch.cancel();
  await tree.exited();
  // A grandchild may hold the pipes open for ever. The extra turn reads what a busy Harness has not read yet.
  await Promise.race([child, sleep(DRAIN_MS, undefined, { ref: false }).then(() => nextTurn())]);
  for (const stream of child.stdio) stream?.destroy();

  if (watch.failure) throw watch.failure;
  if (!request.uninterruptible) throwIfInterrupted();
  return {
    // A process that ends with its job exits 0.
    exitCode: watch.ending !== 'exited' && isWindows ? undefined : (child.exitCode ?? undefined),
    ending: watch.ending,
    stdout: stdout.text(),
    stderr: stderr.text(),
    durationMs: Math.round(performance.now() - started),
  };
}

export function succeeded(result: ProcessResult): boolean {
  return result.ending === 'exited' && result.exitCode === 0;
}

/** On Windows, execa would hand a missing file, or one that is no .exe, to cmd.exe. */
function checkStartable(request: ProcessRequest): void {
  const { program, cwd } = request;
  if (!existsSync(cwd))
    throw cannotStart(request, `the folder ${cwd} does not exist.`, 'Restore the folder.');
  if (isWindows && !(/\.(exe|com)$/i.test(program.file) && existsSync(program.file))) {
    throw cannotStart(request, 'there is no such .exe file.');
  }
}

function cannotStart(
  { program }: ProcessRequest,
  cause: string,
  remedy = 'Check that it is installed and can be run.',
): HarnessError {
  return new HarnessError('environment', `Could not start ${program.file}: ${cause}`, remedy);
}

interface Watch {
  ending: ProcessResult['ending'];
  /** What onOutput threw: a full disk, say. */
  failure?: unknown;
  end(ending: ProcessResult['ending']): void;
  sawOutput(): void;
  cancel(): void;
}

function watchLimits(request: ProcessRequest, tree: ProcessTree): Watch {
  const stop = (): void => watch.end('stopped');
  const signals = [request.stop, request.uninterruptible ? undefined : interruption];
  const timeout = request.timeoutMs
    ? awakeTimer(request.timeoutMs, () => watch.end('timeout'), request.isPaused)
    : undefined;
  const silence = request.silenceMs
    ? awakeTimer(request.silenceMs, () => watch.end('silence'), request.isPaused)
    : undefined;
  const watch: Watch = {
    ending: 'exited',
    end: (ending) => {
      if (watch.ending === 'exited') watch.ending = ending;
      tree.end();
    },
    sawOutput: () => silence?.restart(),
    cancel: () => {
      timeout?.cancel();
      silence?.cancel();
      for (const signal of signals) signal?.removeEventListener('abort', stop);
    },
  };
  for (const signal of signals) signal?.addEventListener('abort', stop);
  if (request.stop?.aborted) stop();
  return watch;
}

function collect(
  name: 'stdout' | 'stderr',
  stream: Readable,
  request: ProcessRequest,
  watch: Watch,
): OutputTail {
  const tail = new OutputTail(request.keepBytes ?? DEFAULT_KEEP_BYTES);
  stream.on('data', (chunk: Buffer) => {
    watch.sawOutput();
    tail.add(chunk);
    try {
      request.onOutput?.(name, chunk);
    } catch (error) {
      watch.failure ??= error;
      watch.end('stopped');
    }
  });
  return tail;
}
