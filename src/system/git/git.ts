import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { simpleGit, type SimpleGit } from 'simple-git';
import { errorMessage, HarnessError } from '../errors.ts';
import { writeAtomically } from '../files.ts';
import { realPath } from '../paths.ts';
import { findProgram, type Program } from '../process/programs.ts';
import { type ProcessResult, runProcess, succeeded } from '../process/run.ts';
import { gitFailure, lockedFile } from './failures.ts';

export interface GitOptions {
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
  /** Given for commands that run hooks or reach the network; only those can be interrupted. */
  timeoutMs?: number;
}

// Whatever the user has set, paths and messages are plain UTF-8, and a log holds only what was asked for.
const SETTINGS = [
  'core.quotepath=false',
  'core.longpaths=true',
  'i18n.commitEncoding=UTF-8',
  'i18n.logOutputEncoding=UTF-8',
  'log.showSignature=false',
];
// No prompts, and messages in the language that failures.ts reads.
const QUIET_ENVIRONMENT = {
  LANGUAGE: 'en',
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  GIT_EDITOR: ':',
  // On Windows, ssh would ask for a passphrase in the child's hidden console. Now it shows a dialog or fails.
  SSH_ASKPASS_REQUIRE: 'force',
};
// A git hook that runs Harness sets these, and they would point every command at the hook's own index.
const SET_BY_HOOKS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|CONFIG_PARAMETERS)$/i;
const NO_SUCH_FILE = /does not exist|but not in|(not a valid|invalid) object name|bad file/i;
const PLUMBING_TIMEOUT_MS = 10 * 60_000;
/** An editor's background refresh holds a lock for a moment. */
export const LOCK_WAIT_MS = 5000;

/**
 * One work tree. Questions go through simple-git. Changes go through runProcess: they can start hooks,
 * whose process trees must be ended, and simple-git sleeps 50 ms after every command that prints nothing.
 */
export class Git {
  private constructor(
    private readonly program: Program,
    readonly root: string,
    readonly gitDir: string,
    readonly commonDir: string,
    /** Harness's own state, shared by all work trees and out of the sandbox's reach. */
    readonly stateDir: string = join(commonDir, 'harness'),
    private readonly env: NodeJS.ProcessEnv = {},
  ) {}

  /** The work tree that holds a folder. */
  static async open(folder: string): Promise<Git> {
    const program = findGit();
    if (!existsSync(folder))
      throw new HarnessError('environment', `The folder ${folder} does not exist.`, 'Restore the folder.');
    const args = ['rev-parse', '--show-toplevel', '--git-dir', '--git-common-dir'];
    const output = await new Git(program, folder, '', '').read(args);
    const [root = '', gitDir = '', commonDir = ''] = output
      .split(/\r?\n/, 3)
      .map((path) => realPath(resolve(folder, path)));
    return new Git(program, root, gitDir, commonDir);
  }

  /** For what also works outside a repository, or with no git. */
  static async openIfAny(folder: string): Promise<Git | undefined> {
    try {
      return await Git.open(folder);
    } catch (error) {
      if (error instanceof HarnessError) return undefined;
      throw error;
    }
  }

  static async create(folder: string): Promise<Git> {
    await new Git(findGit(), folder, '', '').run(['init', '--quiet', '--initial-branch=main']);
    return Git.open(folder);
  }

  /** The same work tree, for where .git cannot be written: new objects and state go to `folder`. */
  async writingTo(folder: string): Promise<Git> {
    const objects = join(folder, 'objects');
    await writeAtomically(join(objects, 'info', 'alternates'), `${join(this.commonDir, 'objects')}\n`);
    const env = { GIT_OBJECT_DIRECTORY: objects };
    return new Git(this.program, this.root, this.gitDir, this.commonDir, join(folder, 'state'), env);
  }

  /** Asks a question. `answers` lists the exit codes that are answers and not failures. */
  async read(args: string[], answers: readonly number[] = [0]): Promise<string> {
    try {
      return await client(this.program, this.root, this.env, answers).raw(['--no-optional-locks', ...args]);
    } catch (error) {
      throw gitFailure(args, gitOutput(error));
    }
  }

  /** Runs a command that must succeed, and returns what it printed. */
  async run(args: string[], options: GitOptions = {}): Promise<string> {
    const result = await this.attempt(args, options);
    if (!succeeded(result)) throw gitFailure(args, result.stderr || result.stdout);
    return result.stdout;
  }

  /** Runs a command that may be refused. One that finds git locked is tried again for a while. */
  async attempt(args: string[], options: GitOptions = {}): Promise<ProcessResult> {
    let deadline: number | undefined;
    for (;;) {
      const result = await this.start(args, options);
      if (succeeded(result) || !lockedFile(result.stderr)) return result;
      deadline ??= performance.now() + LOCK_WAIT_MS;
      if (performance.now() >= deadline) return result;
      await sleep(100);
    }
  }

  private start(args: string[], { input, env, timeoutMs }: GitOptions): Promise<ProcessResult> {
    return runProcess({
      program: this.program,
      args: [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args],
      cwd: this.root,
      env: { ...gitEnvironment(), ...this.env, ...env },
      input,
      timeoutMs: timeoutMs ?? PLUMBING_TIMEOUT_MS,
      uninterruptible: timeoutMs === undefined,
      // gpg-agent, fsmonitor and the like are the user's.
      leftovers: 'keep',
      keepBytes: Infinity,
    });
  }

  /** The commit that a name stands for, if any. */
  async resolve(name: string): Promise<string | undefined> {
    const args = ['rev-parse', '--verify', '--end-of-options', `${name}^{commit}`];
    return (await this.read(args, [0, 1, 128])).trim() || undefined;
  }

  /** Undefined in a repository with no commit yet. */
  head(): Promise<string | undefined> {
    return this.resolve('HEAD');
  }

  /** Undefined on a detached HEAD. */
  async branch(): Promise<string | undefined> {
    const ref = (await this.read(['symbolic-ref', 'HEAD'], [0, 128])).trim();
    return ref.replace(/^refs\/heads\//, '') || undefined;
  }

  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    return succeeded(await this.attempt(['merge-base', '--is-ancestor', ancestor, descendant]));
  }

  /** A file as a commit or tree stores it, if it is there. */
  async readFile(revision: string, path: string): Promise<Buffer | undefined> {
    try {
      const bytes: unknown = await client(this.program, this.root, this.env).binaryCatFile([
        'blob',
        `${revision}:${path}`,
      ]);
      return Buffer.isBuffer(bytes) ? bytes : undefined;
    } catch (error) {
      if (NO_SUCH_FILE.test(gitOutput(error))) return undefined;
      throw gitFailure(['cat-file'], gitOutput(error));
    }
  }
}

/** The fields of output that was asked for with -z. */
export function splitNul(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

function gitEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !SET_BY_HOOKS.test(name));
  return { ...Object.fromEntries(inherited), ...QUIET_ENVIRONMENT };
}

function gitOutput(error: unknown): string {
  return errorMessage(error).replace(/^Error: /, '');
}

function findGit(): Program {
  const program = findProgram('git');
  if (program) return program;
  const remedy = 'Install it (winget install Git.Git), then open a new terminal.';
  throw new HarnessError('environment', 'git was not found on PATH.', remedy);
}

function client(
  program: Program,
  baseDir: string,
  own: NodeJS.ProcessEnv = {},
  answers: readonly number[] = [0],
): SimpleGit {
  const env = { ...gitEnvironment(), ...own };
  return simpleGit({
    baseDir,
    binary: program.args[0] === undefined ? program.file : [program.file, program.args[0]],
    config: SETTINGS,
    allowConfig: ['*'],
    // simple-git drops the user's GIT_ variables, which choose the config and the identity.
    allowEnvironment: Object.keys(env),
    unsafe: { allowUnsafeCustomBinary: true },
    // The default stops reading 50 ms after the exit, which can cut long output.
    completion: { onClose: true, onExit: false },
    // By default a failure that prints nothing counts as success.
    errors: (_, { exitCode, stdErr }) =>
      answers.includes(exitCode)
        ? undefined
        : new Error(Buffer.concat(stdErr).toString() || `exit ${exitCode}`),
  }).env(env);
}
