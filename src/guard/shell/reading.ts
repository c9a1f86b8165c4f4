import type { Shell } from '../../system/shell.ts';
import { resolvePath, withHome } from '../locations.ts';
import { type Command, programOf } from './command.ts';
import { COST_OF_A_VALUE, DEEPEST_NESTING, LimitError, MOST_EXPANDED, TOO_DEEP } from './limits.ts';
import { UNKNOWN, type Values } from './values.ts';

export interface Redirection {
  access: 'read' | 'write';
  path: string;
  cwd: string;
}

/** A PowerShell function. Its body is read again at each call, with the values that the call gives. */
export interface ShellFunction {
  parameters: Parameter[];
  body: string;
  /** What the body does with unknown values. It counts if no call is seen. */
  uncalled: Recorded | undefined;
  /** How many of its calls are being read. */
  depth: number;
}

export interface Parameter {
  /** In lower case. */
  name: string;
  isSwitch: boolean;
  fallback: Values;
}

type Recorded = Pick<Reading, 'commands' | 'redirections' | 'problems'>;

/** Looks into what a command starts, and returns what it would print. */
export type Follow = (command: Command, reading: Reading) => Values;

/** What has been read of a call so far, and the state that its shell would be in. */
export class Reading {
  readonly commands: Command[] = [];
  readonly redirections: Redirection[] = [];
  /** Why a part could not be read. */
  readonly problems: string[] = [];
  readonly aliases = new Map<string, Values>();
  readonly functions = new Map<string, ShellFunction>();
  readonly folderStack: string[] = [];
  runsDownload = false;
  private readonly variables = new Map<string, Values>();
  private depth = 0;
  private expanded = 0;

  /** `environment` holds the variables whose values are known, in upper case. */
  constructor(
    public cwd: string,
    private readonly environment: Readonly<Record<string, string>>,
    private readonly follow: Follow,
  ) {}

  variable(name: string, shell: Shell): Values {
    const upper = name.toUpperCase();
    if (upper === 'PWD' || (shell === 'cmd' && upper === 'CD')) return [this.cwd];
    const assigned = this.variables.get(shell === 'bash' ? name : upper);
    // To PowerShell, $temp is not $env:TEMP; to bash, $home is not $HOME.
    const inherited = {
      bash: name,
      cmd: upper,
      powershell: /^(?:ENV:|(?=(?:HOME|PROFILE)$))(.*)/.exec(upper)?.[1] ?? '',
    }[shell];
    const fallback = Object.hasOwn(this.environment, inherited) ? this.environment[inherited] : undefined;
    return this.countText(assigned ?? [fallback ?? UNKNOWN]);
  }

  assign(name: string, shell: Shell, values: Values): void {
    this.variables.set(shell === 'bash' ? name : name.toUpperCase(), this.countText(values));
  }

  /** Records a command once for each program that its first word may be, and returns what it would print. */
  run(shell: Shell, written: readonly Values[], input?: Values): Values {
    const [programs = [], ...rest] = written.filter((word) => word.length > 0);
    return programs.flatMap((typed) => {
      const [name = typed, ...aliased] = this.aliases.get(programOf(typed, shell)) ?? [];
      const words = [...aliased.map((value) => [value]), ...rest].map((word) =>
        word.map((value) => this.withHome(value)),
      );
      const program = programOf(name, shell);
      return this.record({ shell, name, program, words, args: words.flat(), input, cwd: this.cwd });
    });
  }

  /** Records a call of a .NET method. */
  call(program: string, words: readonly Values[]): Values {
    const { cwd } = this;
    return this.record({
      shell: 'powershell',
      name: '',
      program,
      words,
      args: words.flat(),
      input: undefined,
      cwd,
    });
  }

  redirect(access: Redirection['access'], paths: Values): void {
    for (const path of this.countText(paths))
      this.redirections.push({ access, path: this.withHome(path), cwd: this.cwd });
  }

  changeFolder(path: string): void {
    this.cwd = resolvePath(this.cwd, path);
    this.countText([this.cwd]);
  }

  nested<T>(read: () => T): T {
    if (this.depth >= DEEPEST_NESTING) throw new LimitError(TOO_DEEP);
    this.depth++;
    try {
      return read();
    } finally {
      this.depth--;
    }
  }

  /** Reads what runs in a process of its own, whose change of folder does not last. */
  inSubprocess<T>(read: () => T): T {
    const { cwd } = this;
    try {
      return this.nested(read);
    } finally {
      this.cwd = cwd;
    }
  }

  /** Reads with these PowerShell variables set, and then gives them their old values again. */
  withVariables<T>(variables: readonly (readonly [string, Values])[], read: () => T): T {
    const before = variables.map(([name]) => [name, this.variable(name, 'powershell')] as const);
    for (const [name, values] of variables) this.assign(name, 'powershell', values);
    const result = read();
    for (const [name, values] of before) this.assign(name, 'powershell', values);
    return result;
  }

  /** Returns what `read` records, which does not count until it is given to `include`. */
  setAside(read: () => void): Recorded {
    const [commands, redirections, problems] = [
      this.commands.length,
      this.redirections.length,
      this.problems.length,
    ];
    read();
    return {
      commands: this.commands.splice(commands),
      redirections: this.redirections.splice(redirections),
      problems: this.problems.splice(problems),
    };
  }

  include({ commands, redirections, problems }: Recorded): void {
    for (const command of commands) this.commands.push(command);
    for (const redirection of redirections) this.redirections.push(redirection);
    for (const problem of problems) this.problems.push(problem);
  }

  /** Counts text toward the limit on all that one call may expand to. */
  countText(values: Values): Values {
    for (const value of values) this.expanded += value.length + COST_OF_A_VALUE;
    if (this.expanded > MOST_EXPANDED) throw new LimitError('it expands to over 16 MiB');
    return values;
  }

  private record(command: Command): Values {
    this.countText([command.cwd]);
    this.countText(command.args);
    this.commands.push(command);
    return this.countText(this.follow(command, this));
  }

  private withHome(value: string): string {
    return withHome(value, this.environment.HOME ?? UNKNOWN);
  }
}
