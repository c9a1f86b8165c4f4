import type { Shell } from '../../system/shell.ts';
import { bindParameters } from './arguments.ts';
import { readBash, setPositionals } from './bash.ts';
import { readCmd } from './cmd.ts';
import type { Command } from './command.ts';
import type { Launch } from './launch.ts';
import { launchesOf } from './launchers.ts';
import { LimitError, LONGEST_COMMAND, TOO_DEEP } from './limits.ts';
import { outputOf } from './outputs.ts';
import { readPowerShell } from './powershell/statements.ts';
import { Reading, type ShellFunction } from './reading.ts';
import { ShellSyntaxError } from './scanner.ts';
import { applyToShell } from './shell-state.ts';
import { DOWNLOADED, UNKNOWN, type Values } from './values.ts';

const READERS = { bash: readBash, powershell: readPowerShell, cmd: readCmd };
// A function that calls itself is read once more, with the values that it passes on.
const DEEPEST_RECURSION = 2;
// Codex takes this form for a patch in PowerShell too, where it is not valid, and reads it as bash.
const PATCH_IN_HERE_DOCUMENT = /^\s*(cd [^\n&]+&&\s*)?apply_?patch\s*<</;

/** Every command that a line would run, however it is wrapped. Throws a LimitError past a limit. */
export function readCall(
  text: string,
  shell: Shell,
  cwd: string,
  environment: Readonly<Record<string, string>>,
): Reading {
  if (Buffer.byteLength(text) > LONGEST_COMMAND) throw new LimitError('it is over 1 MiB long');
  const reading = new Reading(cwd, environment, follow);
  readScript(text, shell === 'powershell' && PATCH_IN_HERE_DOCUMENT.test(text) ? 'bash' : shell, reading);
  return reading;
}

function readScript(text: string, shell: Shell, reading: Reading): Values {
  try {
    reading.countText([text]);
    return READERS[shell](text.replace(/^\uFEFF/, ''), reading);
  } catch (error) {
    if (error instanceof RangeError) throw new LimitError(TOO_DEEP);
    if (!(error instanceof ShellSyntaxError)) throw error;
    reading.problems.push(error.message);
    return [];
  }
}

function follow(command: Command, reading: Reading): Values {
  applyToShell(command, reading);
  const launches = launchesOf(command);
  const called = reading.functions.get(command.name.toLowerCase());
  const printed = called && callFunction(called, command, reading);
  if (launches.length === 0) return printed ?? outputOf(command, reading);
  return launches.flatMap((launch) =>
    launch.sameProcess
      ? reading.nested(() => start(launch, reading))
      : reading.inSubprocess(() => start(launch, reading)),
  );
}

function callFunction(called: ShellFunction, command: Command, reading: Reading): Values {
  const { parameters, body } = called;
  if (called.depth >= DEEPEST_RECURSION) return [UNKNOWN];
  const namesOf = (isSwitch: boolean): string =>
    parameters.flatMap((it) => (it.isSwitch === isSwitch ? [it.name] : [])).join(' ');
  const bound = bindParameters(command, namesOf(false), '', namesOf(true));
  const given = parameters.map(
    ({ name, fallback }) => [name, bound.has(name) ? bound.values(name) : fallback] as const,
  );
  const rest = parameters.length > 0 ? bound.operands : command.args;
  called.uncalled = undefined;
  called.depth++;
  const output = reading.withVariables([...given, ['args', rest]], () =>
    reading.nested(() => readScript(body, 'powershell', reading)),
  );
  called.depth--;
  return output;
}

function start(launch: Launch, reading: Reading): Values {
  if (launch.cwd) reading.changeFolder(launch.cwd);
  if ('words' in launch) return reading.run(launch.shell, launch.words, launch.input);
  if (launch.script.includes(DOWNLOADED)) {
    reading.runsDownload = true;
    return [];
  }
  if (launch.args) setPositionals(reading, launch.args);
  return readScript(launch.script, launch.shell, reading);
}
