import type { CiSystem } from '../plan/layout.ts';
import type { Setting } from '../setup/init/advice.ts';
import type { Adoption } from '../setup/init/init.ts';
import { listSome, plural } from '../system/text.ts';
import { type Colors, indent, renderNext, shown } from './output.ts';
import { alignColumns } from './table.ts';

const VERDICTS: Record<Adoption['code'], string> = {
  passes: "Today's code passes verification.",
  fails: "Today's code would not pass verification yet.",
  planned: 'The first step must create the solution and its test project, at the paths above.',
  untried: "Today's code was not built. `harness verify` does that.",
};

const PACKAGE =
  '  variable  HARNESS_PACKAGE  where npm gets Harness: git+<repository-url>#<commit>, or the URL of a tarball';

/** What `harness init --ci` adds: what only a person can do. */
const CI_SETUP: Record<CiSystem, string[]> = {
  github: [
    'Commit and push the workflows. Then set these on GitHub, under Settings > Secrets and variables > Actions:',
    PACKAGE,
  ],
  azure: [
    'Commit and push the file, make a pipeline of it, and add that to the target branch as a "Build validation" policy. It needs:',
    PACKAGE,
  ],
};

export const AFTER_INIT = 'harness doctor';
export const FIRST_PHASE = 'harness new <phase> <step-name>';

export function renderAdoption(
  adoption: Adoption & { next: string },
  ci: CiSystem | undefined,
  colors: Colors,
): string {
  const { target, testProjects, files, uncommitted, advice, code, secret, next } = adoption;
  const then = next === AFTER_INIT ? `\n${renderNext(FIRST_PHASE, colors, 'then:')}` : '';
  const written = files.filter(({ action }) => action !== 'kept');
  const rows = [
    ['target', target],
    ['tests', listSome(testProjects) || 'none found'],
    ...written.map(({ action, path }) => [action, path]),
  ];
  const secrets = secret ? [`  secret    ${secret.padEnd(15)}  needed only to run phases there`] : [];
  const unanswered = advice.some(({ setting, applied }) => setting && !applied);
  return [
    shown(alignColumns(rows).join('\n')) + (written.length === 0 ? '\nNo file was missing.' : ''),
    ...advice.map((item) => renderAdvice(item, colors)),
    VERDICTS[code] + (unanswered ? ' `harness init --yes` adds the settings above.' : ''),
    ...(uncommitted > 0
      ? [
          `Commit your own ${plural(uncommitted, 'changed file')} before the first run. Harness commits those that it wrote.`,
        ]
      : []),
    ...(ci ? [[...CI_SETUP[ci], ...secrets].join('\n')] : []),
    renderNext(next, colors) + then,
  ].join('\n\n');
}

/** As it would be typed in the config: "tdd": { "pairing": "report" } */
export function settingText({ key, value }: Setting): string {
  const [outer, ...inner] = key.split('.');
  const text =
    inner.length === 0 ? JSON.stringify(value) : `{ ${settingText({ key: inner.join('.'), value })} }`;
  return `"${outer}": ${text}`;
}

function renderAdvice(
  { problem, setting, fix, applied }: Adoption['advice'][number],
  colors: Colors,
): string {
  const answers = [
    ...(setting ? [`${applied ? 'Added to' : 'Add to'} .harness/config.json: ${settingText(setting)}`] : []),
    ...(fix && !applied ? [fix] : []),
  ];
  const [headline, ...details] = shown(problem).split('\n');
  const label = applied ? colors.green('fixed:') : colors.yellow('warning:');
  return `${label} ${headline}\n${indent([...details, ...answers.map(shown)].join('\n'))}`;
}
