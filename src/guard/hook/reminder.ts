import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { type JsonPath, valueAt } from '../../config/json-document.ts';
import { isBookkeeping, phaseIndexPath } from '../../plan/layout.ts';
import { decodeLeniently } from '../../system/encoding.ts';
import { hashOfFile } from '../../system/hash.ts';
import { fillTemplate, listSome } from '../../system/text.ts';
import { openDisk } from '../disk.ts';
import type { Policy } from '../policy.ts';
import { missingTestFile } from '../rules/test-files.ts';
import type { SessionFile } from '../session-file.ts';

type SessionStep = NonNullable<SessionFile['work']>;

const OUTCOMES: readonly unknown[] = ['completed', 'error', 'blocked'];
const GIT_TIMEOUT_MS = 20_000;

/** What is cheap to see and would cost the step an attempt; undefined if all looks well. */
export function reminderFor({
  policy,
  scope: { phase, step },
  work,
  messages,
}: SessionFile): string | undefined {
  if (!work || phase === undefined) return undefined;
  const { root } = policy.places;
  const index = phaseIndexPath(phase);
  const status = valueAt(ownEntry(readJson(join(root, index)), step), ['status']);
  const notes = [
    ...(OUTCOMES.includes(status) ? [] : [`Step ${step} has no outcome in ${index}: write its "status".`]),
    ...Object.entries(work.records)
      .filter(([path, before]) => hashOfFile(join(root, path)) === before)
      .map(([path]) => `${path} was not updated.`),
    ...(status === 'blocked' || status === 'error' ? [] : notesOnChanges(work, policy)),
  ];
  if (notes.length === 0) return undefined;
  return fillTemplate(messages.reminder, { notes: notes.map((note) => `- ${note}`).join('\n') });
}

function notesOnChanges(work: SessionStep, policy: Policy): string[] {
  const { root } = policy.places;
  const list = (...args: string[]): string[] =>
    execFileSync(work.git, ['--no-optional-locks', ...args], {
      cwd: root,
      encoding: 'utf8',
      timeout: GIT_TIMEOUT_MS,
    })
      .split('\0')
      .filter((path) => path !== '' && !isBookkeeping(path));
  const diff = (...filter: string[]): string[] =>
    list('diff', '--name-only', '-z', '--no-renames', ...filter, work.base ?? 'HEAD', '--');
  const untracked = list('ls-files', '-z', '--others', '--exclude-standard');
  const changed = [...untracked, ...diff()];
  if (changed.length === 0) return ["No file has changed in this step, the step's own records aside."];
  const sources = policy.tests.newFilesOnly ? [...untracked, ...diff('--diff-filter=A')] : changed;
  const [current, disk] = [withAdditions(policy), openDisk()];
  const untested = sources.flatMap((path) => {
    const test = existsSync(join(root, path)) ? missingTestFile(path, current, disk) : undefined;
    return test ? [`${path} (${test})`] : [];
  });
  return untested.length > 0 ? [`These have no test file and no exemption: ${listSome(untested)}.`] : [];
}

/** The agent may have added test projects and exemptions. */
function withAdditions(policy: Policy): Policy {
  const config = readJson(join(policy.places.root, '.harness/config.json'));
  const projects = listAt(config, ['testProjects']).filter((path) => typeof path === 'string');
  const exempt = listAt(config, ['tdd', 'exclude']).map((entry) => valueAt(entry, ['path']));
  const tests = {
    ...policy.tests,
    folders: [...policy.tests.folders, ...projects.map((path) => posix.dirname(path.replaceAll('\\', '/')))],
    exempt: [...policy.tests.exempt, ...exempt.filter((path) => typeof path === 'string')],
  };
  return { ...policy, tests };
}

/** A step with no number follows the one before it. */
function ownEntry(index: unknown, step: number | undefined): unknown {
  let number = -1;
  return listAt(index, ['steps']).find((entry) => {
    const written = valueAt(entry, ['step']);
    number = written === undefined ? number + 1 : Number(written);
    return number === step;
  });
}

function readJson(path: string): unknown {
  return existsSync(path) ? parse(decodeLeniently(readFileSync(path))) : undefined;
}

function listAt(value: unknown, path: JsonPath): unknown[] {
  const list = valueAt(value, path);
  return Array.isArray(list) ? list : [];
}
