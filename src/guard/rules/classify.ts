import type { Shell } from '../../system/shell.ts';
import { asEffect, type Effect } from '../effects/effect.ts';
import { effectsOf } from '../effects/effects.ts';
import type { Call, Disk, Policy } from '../policy.ts';
import type { RuleMatch } from '../ruling.ts';
import { LimitError } from '../shell/limits.ts';
import { readCall } from '../shell/read.ts';
import { fitsWildcard } from '../wildcard.ts';
import { ruleOnHost } from './hosts.ts';
import { type Context, matchOf } from './match.ts';
import { ruleOnPath } from './paths.ts';
import { locate } from './target.ts';

const LONGEST_PATH = 4096;

/** Every rule that a call falls under, before any approval is counted. It runs and writes nothing. */
export function classify(call: Call, policy: Policy, disk: Disk): RuleMatch[] {
  const context = { policy, disk, cwd: call.cwd };
  try {
    const matches =
      'command' in call
        ? ruleOnCommand(call.command, call.shell, { ...context, command: call.command })
        : call.files.flatMap((file) => ruleOnEffect(asEffect(file), context));
    return matches.filter(({ decision }) => decision !== 'allow');
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    return [matchOf(policy, 'input/too-large', `The command is refused unread: ${error.message}`)];
  }
}

function ruleOnCommand(text: string, shell: Shell, context: Context): RuleMatch[] {
  const { policy } = context;
  const reading = readCall(text, shell, context.cwd, policy.places.environment);
  return [
    ...(reading.runsDownload ? [matchOf(policy, 'floor/egress', 'It runs a download as a script')] : []),
    ...reading.commands.flatMap((command) => {
      // What a function does with its arguments was read in its body.
      const isFunction = reading.functions.has(command.name.toLowerCase());
      return effectsOf(command)
        .filter(({ kind }) => !isFunction || kind !== 'mention')
        .flatMap((effect) => ruleOnEffect(effect, { ...context, cwd: command.cwd }));
    }),
    ...reading.redirections.flatMap(({ access, path, cwd }) =>
      ruleOnEffect({ kind: access, path, cwd }, context),
    ),
    ...reading.problems
      .slice(0, 1)
      .map((problem) => matchOf(policy, 'input/unreadable', `The command cannot be read: ${problem}`)),
  ];
}

function ruleOnEffect(effect: Effect, context: Context): RuleMatch[] {
  const { policy } = context;
  switch (effect.kind) {
    case 'connect':
      return ruleOnHost(effect.host.slice(-LONGEST_PATH), policy);
    case 'push': {
      const branch = effect.branch ?? policy.branch ?? '';
      const isProtected = policy.settings.protectedBranches.some((pattern) => fitsWildcard(pattern, branch));
      return isProtected ? [matchOf(policy, 'protected-branch', `${branch} is a protected branch`)] : [];
    }
    case 'discard':
      return isThrowAway(effect.cwd, context) ? [] : [matchOf(policy, 'git-discard', effect.what)];
    case 'change':
      if (policy.role === 'implementer') return [];
      return [
        matchOf(policy, 'locked/read-only', `The ${policy.role} may not run ${effect.what}, which writes`),
      ];
    case 'act': {
      const found = matchOf(policy, effect.rule, effect.what);
      const writes = effect.rule === 'outside-write' && policy.role !== 'implementer';
      if (writes) return [matchOf(policy, 'locked/read-only', effect.what)];
      return [effect.final ? { ...found, decision: 'deny' } : found];
    }
    default:
      if (effect.path.length <= LONGEST_PATH) return ruleOnPath(effect, context);
      return effect.kind === 'mention'
        ? []
        : [matchOf(policy, 'input/unreadable', 'A path is too long to be one')];
  }
}

/** The folder must exist: after a `cd` that fails, the command would run in the project. */
function isThrowAway(folder: string | undefined, { policy, disk, cwd }: Context): boolean {
  if (folder === undefined) return false;
  const { zone, path } = locate({ kind: 'write', path: folder }, cwd, policy.places, disk);
  return zone === 'scratch' && disk.createdAt(path) !== undefined;
}
