import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { suggest } from '../config/suggestion.ts';
import { HarnessError } from '../system/errors.ts';
import { listIfExists } from '../system/files.ts';
import { listSome, oneLine } from '../system/text.ts';
import { isRawOutput, phaseFolder, phaseIndexPath } from './layout.ts';
import { foldName, phaseNameOf } from './phase-name.ts';
import { inspectTopIndex } from './top-index.ts';

/** The real name of the folder that a person meant. */
export async function findPhase(root: string, typed: string): Promise<string> {
  const name = phaseNameOf(typed);
  const folders = await phaseFolders(root);
  const found = matchFolder(name, folders);
  if (found !== undefined) return found;
  throw new HarnessError(
    'usage',
    `There is no phase "${oneLine(name)}" in phases/.`,
    remedyFor(name, folders),
  );
}

/** The phases that have a folder: in the order of the top index, then the unlisted ones by name. */
export async function listPhases(root: string): Promise<string[]> {
  const folders = await phaseFolders(root);
  const exact = new Set(folders);
  const listed = (inspectTopIndex(root).value?.entries ?? []).flatMap(({ name }) =>
    name === undefined ? [] : ((exact.has(name) ? name : matchFolder(name, folders)) ?? []),
  );
  // A folder with no index that nobody lists holds something else, such as shared notes.
  const unlisted = folders.filter((folder) => existsSync(join(root, phaseIndexPath(folder))));
  return [...new Set([...listed, ...unlisted])];
}

export async function phaseFolders(root: string): Promise<string[]> {
  const names = await listIfExists(join(root, 'phases'));
  return names
    .filter((name) => isPhaseFolder(root, name))
    .sort(new Intl.Collator('en', { numeric: true }).compare);
}

export function matchFolder(name: string, folders: readonly string[]): string | undefined {
  const folded = foldName(name);
  return folders.includes(name) ? name : folders.find((folder) => foldName(folder) === folded);
}

function remedyFor(name: string, folders: string[]): string {
  const meant = suggest(name, folders);
  if (meant) return `Did you mean ${meant}?`;
  const create = 'Create one with `harness new <phase> <step-name>`.';
  return folders.length === 0 ? create : `The phases are: ${listSome(folders)}. ${create}`;
}

/** git ignores raw output, so that alone stays behind when the plan is on another branch. */
function isPhaseFolder(root: string, name: string): boolean {
  if (existsSync(join(root, phaseIndexPath(name)))) return true;
  const folder = join(root, phaseFolder(name));
  // existsSync is false for a broken link, on which statSync would throw.
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return false;
  const files = readdirSync(folder);
  return files.length === 0 || files.some((file) => !isRawOutput(`${phaseFolder(name)}/${file}`));
}
