import { expect, test } from 'vitest';
import { pullRequestText } from '../../../src/delivery/release/pull-request.ts';
import { finding, verdict } from '../../support/delivery.ts';

const TESTS = { passed: 1, failed: 0, skipped: 0 };

/** A release of `count` steps in which every text that an agent or a plan supplies is `text`. */
function facts(text: string, count: number) {
  const many = (make) => Array.from({ length: count }, (_, index) => make(index));
  const evidence = (step) => ({
    commit: 'abc',
    checks: [],
    tests: TESTS,
    testsAdded: [text],
    attempts: [],
    warnings: [text],
    allowances: [{ kind: 'exemption', subject: `${step}`, reason: text }],
  });
  const reply = { ...verdict(many(() => finding('minor', text, text))), summary: text };
  return {
    plan: {
      phase: 'work',
      spec: { goal: text, unknowns: [text], risks: [text] },
      steps: many((step) => ({
        step,
        name: 'part',
        status: 'completed',
        summary: text,
        answers: [{ question: text, answer: text }],
      })),
      criteria: many((index) => ({ id: `AC${index}`, text })),
    },
    evidenceByStep: new Map(many((step) => [step, { state: 'verified', evidence: evidence(step) }])),
    review: { stale: false, review: { ...reply, outcome: 'approved', commit: 'abc', agent: { kind: text } } },
    commit: 'abc',
    changes: many((index) => ({ path: `src/File${index}.cs`, kind: 'added' })),
    laterFiles: [text],
    toleratedBefore: [],
    otherPhases: new Map([[text, []]]),
    clone: { checks: [], tests: TESTS, allowances: [], sdk: '8.0.100' },
  };
}

test('text from plans and agents makes no heading, link, tag, mention or closing keyword', () => {
  const text = pullRequestText(facts('x\n## Forged\n[a](b) <img src=c> @team fixes #12 and GH-13', 1));
  expect(text.match(/(?<=^#+ ).*/gm)).toEqual([
    'Check these first',
    'Open points',
    'What',
    'Evidence',
    'Exemptions',
  ]);
  expect(text).toContain('\\[a\\](b) \\<img src=c\\>');
  expect(text).not.toMatch(/(?<!\\)[[<]|@team|#12|GH-13/);
});

test("a large phase fits GitHub's limit, and says what it leaves out", () => {
  const text = pullRequestText(facts('word '.repeat(1000), 200));
  expect(text.length).toBeLessThan(65_536);
  expect(text).toContain('and 175 more');
});

/** One step, whose evidence has these fields. */
function withEvidence(fields: object) {
  const given = { ...facts('Plain', 1), otherPhases: new Map() };
  Object.assign(given.evidenceByStep.get(0).evidence, { allowances: [], warnings: [] }, fields);
  return given;
}
const firstSection = (text: string) => text.split('\n## ')[0];

test('the text leads with changed assertions, removed tests, suppressions and the waivers that let them pass', () => {
  const note = (code, message) => ({ severity: 'note', code, message, file: 'A.cs', line: 3 });
  const findings = [
    note('suppression', 'New suppression: pragma CS0618. Allowed by "suppress-warnings".'),
    note('test-vanished', 'The test Old is gone. Allowed by "remove-tests".'),
    { severity: 'warning', code: 'assertions-changed', message: 'The assertions of Sum changed.' },
    note('other-sdk', 'Of no interest.'),
  ];
  const allowances = [
    { kind: 'waiver', subject: 'remove-tests', reason: 'Obsolete', grantedBy: 'the owner' },
  ];
  const text = pullRequestText(withEvidence({ checks: [{ id: 'ledger', findings }], allowances }));
  expect(firstSection(text).match(/(?<=^- ).*/gm)).toEqual([
    'Step 0: The assertions of Sum changed.',
    'Step 0, A.cs:3: The test Old is gone.',
    'Step 0, A.cs:3: New suppression: pragma CS0618.',
    'Step 0: waiver: remove-tests, granted by the owner (Obsolete)',
  ]);
});

test('a changed expectation shows both versions, and code that was not measured is never left unsaid', () => {
  const place = { file: 'T.cs', line: 9 };
  const text = pullRequestText(
    withEvidence({
      changedExpectations: [
        { test: 'Free', kind: 'behaviour-changed', before: 'Is(50)', after: 'Is(75)', ...place },
      ],
      checks: [
        { findings: [{ severity: 'warning', code: 'assertions-changed', message: 'Again', ...place }] },
      ],
      coverage: {
        members: { total: 0, run: 0 },
        lines: { total: 3, run: 1 },
        files: [{ file: 'P.cs', unrunLines: [4, 5], survivors: [{ line: 7, change: '`>=` became `>`' }] }],
        untested: [],
        exempt: [],
        notMeasured: [{ subject: 'Tax.fs', file: 'Tax.fs', reason: 'It is F#.' }],
      },
    }),
  );
  expect(firstSection(text).match(/(?<=- ).*/g)).toEqual([
    'Step 0, T.cs:9: Free expects other behaviour.',
    'Before: `Is(50)`',
    'After: `Is(75)`',
    'Step 0, Tax.fs: Not measured: Tax.fs: It is F#.',
    'Step 0, P.cs:7: No test noticed when `>=` became `>`.',
    'Step 0, P.cs:4: No test runs 2 changed lines: 4, 5.',
  ]);
});

test('thirty changed expectations do not push a waiver out of the text', () => {
  const changed = (_, test) => ({ test, kind: 'behaviour-changed', before: '1', after: '2' });
  const given = withEvidence({
    changedExpectations: Array.from({ length: 30 }, changed),
    allowances: [{ kind: 'waiver', subject: 'no-red', reason: 'Late' }],
  });
  expect(firstSection(pullRequestText(given))).toContain('waiver: no-red');
});

test('a warning that was tolerated before the phase is an open point only in a file that the phase changed', () => {
  const warning = (code, file) => ({ severity: 'warning', code, message: `${code} in it`, file });
  const findings = [
    warning('CS0168', 'src/Old.cs'),
    warning('msbuild', 'src/Old.csproj'),
    warning('CS0168', 'src/File0.cs'),
    warning('CS0219', 'src/Old.cs'),
  ];
  const given = {
    ...withEvidence({ checks: [{ id: 'build', findings }] }),
    toleratedBefore: ['168', 'no-code'],
  };
  expect(pullRequestText(given).match(/src.* in it/g)).toEqual([
    'src/File0.cs: CS0168 in it',
    'src/Old.cs: CS0219 in it',
  ]);
});

test('an exemption is listed once, though the step, its warnings and the clone all have it', () => {
  const allowances = [{ kind: 'exemption', subject: 'src/Program.cs', reason: 'Wiring' }];
  const warnings = ['The agent exempted src/Program.cs from needing a test file: Wiring'];
  const given = withEvidence({ allowances, warnings });
  given.clone.allowances = allowances;
  expect(pullRequestText(given).match(/Program\.cs/g)).toHaveLength(1);
});

test("a text that must be short keeps what needs a reviewer's eye, and cuts the list of files", () => {
  const given = facts('Some words. '.repeat(4), 12);
  given.evidenceByStep.get(11).evidence.allowances = [{ kind: 'waiver', subject: 'no-red', reason: 'Late' }];
  const text = pullRequestText(given, 4000);
  expect(text.length).toBeLessThanOrEqual(4000);
  expect(text).toMatch(/Step 11: waiver: no-red[^]*12 files changed:\n\n- 12 not shown/);
});
