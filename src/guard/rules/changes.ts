import type { PathEffect } from '../effects/effect.ts';
import { below, fileName, isBuildOutput } from '../locations.ts';
import type { Policy } from '../policy.ts';
import type { RuleMatch, Rule } from '../ruling.ts';
import { isKnown } from '../shell/values.ts';
import { type Context, matchOf } from './match.ts';
import { stateProblem } from './state.ts';
import { isSecret, type PathTarget } from './target.ts';
import { missingTestFile } from './test-files.ts';

const ALWAYS_PROTECTED =
  /^(\.git|\.codex|\.claude|\.github\/(hooks|copilot)|\.agents|\.husky|\.githooks)(\/|$)/i;
const CI_OR_PACKAGING =
  /^\.(github\/(workflows|actions)|circleci|azuredevops|pipelines)\/|(^|\/)(azure-pipelines[^/]*\.ya?ml|\.gitlab-ci\.yml|\.?appveyor\.yml|jenkinsfile|dockerfile[^/]*|(docker-)?compose[^/]*\.ya?ml|nuget\.config|[^/]+\.(nuspec|pubxml|wxs))$/i;

/** The rules on writing or deleting one path. */
export function ruleOnChange(effect: PathEffect, target: PathTarget, context: Context): RuleMatch[] {
  const { policy, disk } = context;
  const found = (rule: Rule, what: string): RuleMatch => ({
    ...matchOf(policy, rule, what, { kind: 'write', value: target.path }),
    isVague: rule === 'recursive-delete' && !isExact(target.path),
  });
  const state = stateProblem(effect, target, policy, context.command);
  if (state) return [found('locked/state', state)];
  if (target.zone === 'scratch') return [];
  if (policy.role !== 'implementer')
    return [found('locked/read-only', `The ${policy.role} may not change ${target.shown}`)];
  const deletesTree = effect.kind === 'delete-tree' && !disk.isFile(target.path) && !namesFiles(target);
  switch (target.zone) {
    case 'unknown':
      return deletesTree && !isBuildOutput(target.shown)
        ? [matchOf(policy, 'input/unreadable', 'The folder to delete is known only at run time')]
        : [];
    case 'outside':
      return effect.kind === 'write'
        ? [found('outside-write', `${target.shown} is outside the project`)]
        : [found('floor/escape', `It deletes ${target.shown}, which is outside the work tree`)];
    case 'project':
      return inProject(effect, target, deletesTree, context).map(([rule, what]) => found(rule, what));
  }
}

function inProject(
  effect: PathEffect,
  target: PathTarget,
  deletesTree: boolean,
  context: Context,
): [Rule, string][] {
  const { policy, disk } = context;
  const { shown } = target;
  const problems: [Rule, string][] = [];
  const isOutput = isBuildOutput(shown);
  if (isProtected(target, policy, effect.kind !== 'write') || (!isOutput && isSecret(target, policy))) {
    problems.push(['protected-path', `${shown} is protected`]);
  }
  if (deletesTree && !isOutput && !isAgentsOwn(target, context))
    problems.push(['recursive-delete', `It deletes ${shown} with all that it holds`]);
  if (CI_OR_PACKAGING.test(shown)) problems.push(['ci-file', `${shown} is a CI or packaging file`]);
  const needsTest = effect.kind === 'write' && !(policy.tests.newFilesOnly && disk.isFile(target.path));
  const test = needsTest ? missingTestFile(shown, policy, disk) : undefined;
  if (test) problems.push(['missing-test', `${shown} has no test file yet, such as ${test}`]);
  return problems;
}

function isProtected({ shown, path }: PathTarget, policy: Policy, withContents: boolean): boolean {
  const { protectedPatterns, settings, places } = policy;
  const holds = (listed: string): boolean => below(path, `${places.root}/${listed}`) !== undefined;
  return (
    ALWAYS_PROTECTED.test(shown) ||
    protectedPatterns.some((pattern) => new RegExp(pattern, 'i').test(shown)) ||
    (withContents && settings.protectedPaths.some(holds))
  );
}

const isExact = (path: string): boolean => isKnown(path) && !/[*?[]/.test(path);

/** A folder that was not there when the call began holds nothing of the user's. */
function isAgentsOwn({ path }: PathTarget, { policy: { startedAt }, disk }: Context): boolean {
  if (startedAt === undefined || !isExact(path)) return false;
  return (disk.createdAt(path) ?? Infinity) > startedAt;
}

/** `Remove-Item -Recurse` of `*.trx`, `app.db*` or `Class1.cs` deletes files, not a tree. */
function namesFiles({ path }: PathTarget): boolean {
  return /^\*.*\.(?!cs$|csproj$)\w+$|\.(db|sqlite|log)\*$|^[\w.-]+\.cs$/i.test(fileName(path));
}
