import { isEvidence } from '../../plan/layout.ts';
import type { PathEffect } from '../effects/effect.ts';
import { below, fileName } from '../locations.ts';
import type { Policy } from '../policy.ts';
import { UNKNOWN } from '../shell/values.ts';
import { fitsWildcard } from '../wildcard.ts';
import type { PathTarget } from './target.ts';

const CONFIG = '.harness/config.json';
const ADDABLE_KEYS = new Set(['testProjects', 'tdd', 'exclude', 'path', 'reason'].map((key) => `"${key}":`));
const JSON_TOKEN = /(?<!\\)"(?:[^"\\\n]|\\.)*"(?:\s*:)?|[\w.]+/g;

/**
 * Why a change would touch what belongs to Harness, if it would. This stops the plain cases early: the
 * executor compares the files after the call, and undoes whatever else was changed.
 */
export function stateProblem(
  effect: PathEffect,
  target: PathTarget,
  policy: Policy,
  command?: string,
): string | undefined {
  const { places, role } = policy;
  const holds = (folder: string): boolean =>
    below(folder.toLowerCase(), target.path.toLowerCase()) !== undefined;
  const state = [places.state, ...places.git.map((folder) => `${folder}/refs/harness`)];
  const removesAll = effect.kind !== 'write' && [places.root, ...places.git].includes(target.path);
  if (removesAll || state.some(holds)) return `${target.shown} holds Harness's own state`;
  const program = ['bin', 'dist', 'templates'].map((folder) => `${places.installation}/${folder}`);
  if (places.installation !== places.root && program.some(holds)) return `${target.shown} is part of Harness`;
  if (role !== 'implementer') return undefined;
  const path = target.shown.toLowerCase();
  if (effect.kind === 'write' && path === CONFIG) {
    if (onlyAdds(effect, command)) return undefined;
    return `In ${CONFIG}, only entries of testProjects and of tdd.exclude may be added, and the path of a file that moved be updated`;
  }
  if (/^\.harness\/[^/]+$/.test(path) && isWorkingCopy(fileName(path))) return undefined;
  const [top = ''] = path.split('/');
  const isPlan = !top.startsWith('*') && ['phases', '.harness'].some((folder) => fitsWildcard(top, folder));
  if (!isPlan) return isEvidence(path) ? `${target.shown} is evidence, which only Harness writes` : undefined;
  return isOwnIndex(effect, path, policy)
    ? undefined
    : `${target.shown} is part of the plan or of Harness's settings`;
}

/** The index itself, the folder that holds it, or a temporary copy on its way to replace it. */
function isOwnIndex({ kind }: PathEffect, path: string, { phase }: Policy): boolean {
  const [, folder, name] = /^phases\/([^/]+)(?:\/([^/]+))?$/.exec(path) ?? [];
  if (folder === undefined || folder === 'index.json') return false;
  if (phase !== undefined && folder !== phase.toLowerCase() && !folder.includes(UNKNOWN)) return false;
  if (name === undefined || name === 'index.json') return kind === 'write';
  return isWorkingCopy(name);
}

const isWorkingCopy = (name: string): boolean => /^\.?(index|config).*\.(tmp|new|bak)|^te?mp/.test(name);

/** Whether a write to the config keeps what is there, and adds only to testProjects and tdd.exclude. */
function onlyAdds({ edit }: PathEffect, command: string | undefined): boolean {
  // A new text as a whole is judged after the call, as is a command that names one of the two lists or a solution.
  if (!edit) return command === undefined || /testProjects|exclude|\.sln/i.test(command);
  const tokens = (text: string): string[] =>
    (text.match(JSON_TOKEN) ?? []).map((token) => token.replace(/"\s+:$/, '":'));
  const [before, after] = [new Set(tokens(edit.removed)), new Set(tokens(edit.added))];
  // A project or a solution that has moved gets its new path. After the call, the old one returns if its file is there.
  const isProject = (token: string): boolean => /(proj|\.sln[xf]?)"$/i.test(token);
  const addsProject = [...after].some((token) => isProject(token) && !before.has(token));
  return (
    [...before].every((token) => after.has(token) || (addsProject && isProject(token))) &&
    [...after].every((token) => !token.endsWith(':') || before.has(token) || ADDABLE_KEYS.has(token))
  );
}
