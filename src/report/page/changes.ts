import { type Coverage, summarizeCoverage } from '../../journal/coverage.ts';
import { maskSecrets } from '../../system/secrets.ts';
import { countCharacters, firstCharacters, plural, spellOutInvisible } from '../../system/text.ts';
import type { DiffLine, FileDiff } from '../diff.ts';
import type { StepReport } from '../read.ts';
import { type Badge, type Prose, prose } from './words.ts';

/** What the tests leave unchecked at a line, or in a whole file. */
interface LineNote {
  file: string;
  line?: number;
  badge: Badge;
  text: Prose;
}

const SIGNS = { added: '+', removed: '−', same: '', gap: '⋯' };
const OMITTED = {
  binary: 'It is not UTF-8 text, or is larger than 1 MB.',
  secret: 'Its name suggests that it holds a secret, so it is not shown.',
  'too-long': 'There is no room for it here.',
};
const LONGEST_LINE = 400;
const MOST_FILES_LISTED = 200;

/** A step's diff, with the lines marked that its tests do not run or do not check. */
export function changesView({ changes, proof, state }: StepReport): object | undefined {
  if (!changes) return undefined;
  const { files, from, to } = changes;
  const coverage = proof?.evidence?.coverage;
  const marks = coverage ? marksOf(coverage) : [];
  const sum = (key: 'added' | 'removed'): number => (files ?? []).reduce((all, file) => all + file[key], 0);
  const unlisted = (files?.length ?? 0) - MOST_FILES_LISTED;
  return {
    title: state === 'completed' ? 'Changes' : 'Unverified changes',
    size: files
      ? `${plural(files.length, 'file')}, +${sum('added')} −${sum('removed')}`
      : 'not in this clone',
    isMissing: !files,
    coverage: coverage && summarizeCoverage(coverage),
    files: (files ?? []).slice(0, MOST_FILES_LISTED).map((file) => fileView(file, marks)),
    unlisted: unlisted > 0 && plural(unlisted, 'more file'),
    command: `git diff ${from.slice(0, 12)} ${to.slice(0, 12)}`,
  };
}

function marksOf({ files, untested, exempt, notMeasured }: Coverage): LineNote[] {
  const mark = (badge: Badge, file: string, line: number | undefined, text: string): LineNote => ({
    file,
    line,
    badge,
    text: prose(text),
  });
  const notes = (list: Coverage['exempt'], badge: Badge): LineNote[] =>
    list.map(({ file, line, subject, reason }) => mark(badge, file, line, `${subject}: ${reason}`));
  return [
    ...notes(untested, { tone: 'bad', label: 'Untested' }),
    ...notes(notMeasured, { tone: 'warn', label: 'Not measured' }),
    ...files.flatMap(({ file, unrunLines, survivors }) => [
      ...unrunLines.map((line) => mark({ tone: 'warn', label: 'Not run' }, file, line, '')),
      ...survivors.map(({ line, change }) =>
        mark({ tone: 'warn', label: 'Mutant survived' }, file, line, `No test noticed when ${change}.`),
      ),
    ]),
    ...notes(exempt, { tone: 'idle', label: 'Exempt' }),
  ];
}

/** A mark whose line is not shown stands above the file, so that none is lost. */
function fileView(diff: FileDiff, allMarks: readonly LineNote[]): object {
  const { path, renamedFrom, added, removed, lines, omitted } = diff;
  const marks = allMarks.filter(({ file }) => file === path);
  const numbers = new Set(lines.flatMap(({ number }) => number ?? []));
  return {
    path,
    renamedFrom,
    size: `+${added} −${removed}`,
    omitted: omitted && OMITTED[omitted],
    fileMarks: marks
      .filter(({ line }) => line === undefined || !numbers.has(line))
      .map(({ badge, text, line }) => ({ badge, text, at: line })),
    rows: lines.map((line) => rowView(line, marks)),
  };
}

function rowView({ kind, number, text }: DiffLine, fileMarks: readonly LineNote[]): object {
  const marks = fileMarks.filter(({ line }) => line !== undefined && line === number);
  // Masked before it is cut, since no mask finds half a secret. A mark that reorders text must not hide code.
  const code = spellOutInvisible(maskSecrets(text));
  return {
    kind,
    at: number ?? '',
    sign: SIGNS[kind],
    code: countCharacters(code) > LONGEST_LINE ? `${firstCharacters(code, LONGEST_LINE)}…` : code,
    isMarked: marks.some(({ badge }) => badge.tone !== 'idle'),
    marks,
  };
}
