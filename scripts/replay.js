// Replays the commits of a local repository as steps under the config that `harness init` writes, and prints a
// table of verdicts and each refusal with its waiver. The repository is only read. Run `npm run build` first.
import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { exec } from './bench/lib/measure.js';
import { root } from './lib/run.js';

const USAGE = `node scripts/replay.js <repository> [options]
  --commits <n>       How many that change C#, counted back along first parents (20)
  --until <ref>       The last one (HEAD)
  --only <commit>     Of those, replay just this one. May be repeated
  --target <file>     For \`harness init\`, where there are several solutions
  --framework <name>  Build every project for this framework alone, with the installed SDK
  --prepare <command> Run this in every checkout, such as to replace a package that is gone
  --out <file>        Append each whole result as a line of JSON`;
const BROKEN = ['sdk', 'projects', 'restore', 'build', 'test'];
const CONFIG = '.harness/config.json';
const MOST_ROUNDS = 4;

const text = { type: 'string' };
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { ...text, default: '20' },
    until: { ...text, default: 'HEAD' },
    only: { ...text, multiple: true },
    target: text,
    framework: text,
    prepare: text,
    out: text,
  },
});
if (positionals.length !== 1 || !(Number(options.commits) > 0)) {
  console.error(USAGE);
  process.exit(4);
}

const cwd = mkdtempSync(join(tmpdir(), 'harness-replay-'));
const identity = ['user.name=Replay', 'user.email=replay@example.invalid', 'commit.gpgsign=false'];
const git = (...args) => exec('git', [...identity.flatMap((one) => ['-c', one]), ...args], { cwd }).trim();
const lines = (output) => output.split('\n').filter(Boolean);
/** What `init` wrote, and the projects that it saw. */
let adopted = { files: {} };

try {
  git('clone', '--quiet', '--shared', '--no-checkout', resolve(positionals[0]), '.');
  // Source Link fails the build where origin is a bare repository on disk. Nothing is fetched.
  git('remote', 'set-url', 'origin', 'https://github.com/example/replay.git');
  // With these rules in place, init edits no file that the commits hold.
  mkdirSync(join(cwd, '.git/info'), { recursive: true });
  writeFileSync(join(cwd, '.git/info/exclude'), 'bin/\nobj/\nphases/*/step*-output.json\n');
  writeFileSync(join(cwd, '.git/info/attributes'), '*.evidence.json linguist-generated\n');
  const results = [];
  console.log('| Commit | Subject | Verdict | Refusals |\n| --- | --- | --- | --- |');
  for (const { commit, base } of chooseSteps()) {
    const result = replay(commit, base);
    results.push(result);
    if (options.out) appendFileSync(options.out, `${JSON.stringify(result)}\n`);
    const { subject, verdict, refusals } = result;
    console.log(
      `| ${commit.slice(0, 8)} | ${subject.replaceAll('|', '/')} | ${verdict} | ${refusals.length} |`,
    );
  }
  printSummary(results);
} finally {
  rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
}

/** A step also holds the commits since the last step, which change no C#. So its base needs no run of its own. */
function chooseSteps() {
  const range = ['--first-parent', '--min-parents=1', `--max-count=${Number(options.commits)}`];
  const commits = lines(git('rev-list', ...range, options.until, '--', '*.cs')).reverse();
  return commits
    .map((commit, index) => ({ commit, base: commits[index - 1] ?? `${commit}^` }))
    .filter(({ commit }) => options.only?.some((start) => commit.startsWith(start)) ?? true);
}

function replay(commit, base, warnings = []) {
  checkOut(base);
  const projects = git('ls-files', '*proj', '*.sln', '*.slnx');
  if (projects !== adopted.projects) adopt(projects);
  git('add', '--all');
  git('commit', '--quiet', '--no-verify', '--allow-empty', '--message', 'Base');
  checkOut(commit);
  followMoves();

  const started = Date.now();
  const [granted, refusals] = [[], []];
  let verification;
  // A refusal ends the verification, so granting its waiver may bring the next one to light.
  for (let round = 0; round <= MOST_ROUNDS; round++) {
    verification = harness('verify', ...granted.flatMap((waiver) => ['--allow', waiver]));
    const refused = refusalsIn(verification);
    refusals.push(...refused);
    if (refused.length === 0 || refused.some(({ waiver }) => !waiver)) break;
    granted.push(...verification.waiversNeeded.map(waiverName));
  }
  const failed = verification.checks?.find(({ ok }) => !ok)?.id;
  if (failed === 'build') {
    const codes = tolerate(verification.checks.find(({ id }) => id === failed).findings);
    if (codes.length > 0) return replay(commit, base, [...warnings, ...codes]);
  }
  const builds = Boolean(verification.checks) && !BROKEN.includes(failed);
  // The next commit may need other settings.
  if (!builds) adopted.projects = undefined;
  const needs = [refusals.length > 0 && 'its waivers', warnings.length > 0 && 'a new warning'].filter(
    Boolean,
  );
  const passing = needs.length === 0 ? 'passes' : `passes with ${needs.join(' and ')}`;
  const verdict = verification.ok
    ? passing
    : builds
      ? `refused by ${failed}`
      : `broken: ${failed ?? 'setup'}`;
  const subject = git('log', '-1', '--format=%s', commit).slice(0, 60);
  const seconds = Math.round((Date.now() - started) / 1000);
  return {
    commit,
    subject,
    verdict,
    refusals,
    granted,
    warnings,
    seconds,
    init: adopted.advice,
    verification,
  };
}

/** A warning has no waiver: its code goes into the config. A true error fails the next build too. */
function tolerate(findings) {
  if (!adopted.files[CONFIG]) return [];
  const config = JSON.parse(adopted.files[CONFIG]);
  const known = config.warningsNotAsErrors ?? [];
  const codes = [...new Set(findings.map(({ code }) => code))].filter(
    (code) => code && !known.includes(code),
  );
  adopted.files[CONFIG] = JSON.stringify({ ...config, warningsNotAsErrors: [...known, ...codes] });
  return codes;
}

function checkOut(revision) {
  git('add', '--all');
  git('read-tree', '-u', '--reset', revision);
  if (options.framework) {
    rmSync(join(cwd, 'global.json'), { force: true });
    for (const file of lines(git('-c', 'core.quotePath=false', 'ls-files', '*proj', '*.props'))) {
      const retargeted = readFileSync(join(cwd, file), 'latin1').replace(
        /<(TargetFrameworks?)\b[^>]*>[^<]*<\/\1>/g,
        `<TargetFramework>${String(options.framework)}</TargetFramework>`,
      );
      writeFileSync(join(cwd, file), retargeted, 'latin1');
    }
  }
  if (options.prepare) exec(options.prepare, [], { cwd, shell: true });
  writeFiles(Object.entries(adopted.files).filter(([file]) => !existsSync(join(cwd, file))));
}

function writeFiles(files) {
  for (const [file, content] of files) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), content);
  }
}

/** Runs `init` on the checkout, and keeps the files that it creates for the later ones. */
function adopt(projects) {
  for (const file of [CONFIG, ...Object.keys(adopted.files)]) rmSync(join(cwd, file), { force: true });
  git('add', '--all');
  const { advice } = harness('init', '--yes', ...(options.target ? ['--target', options.target] : []));
  const written = lines(git('ls-files', '--others', '--exclude-standard'));
  const files = Object.fromEntries(written.map((file) => [file, readFileSync(join(cwd, file))]));
  adopted = { projects, advice, files };
}

/** A step that moves the solution or a test project updates its path in the config, as the prompt asks. */
function followMoves() {
  const config = JSON.parse(adopted.files[CONFIG] ?? '{}');
  if (!config.target || [config.target, ...config.testProjects].every((path) => existsSync(join(cwd, path))))
    return;
  const before = adopted;
  adopt();
  const { target, testProjects } = JSON.parse(adopted.files[CONFIG] ?? before.files[CONFIG]);
  adopted = before;
  writeFiles(
    Object.entries({ ...before.files, [CONFIG]: JSON.stringify({ ...config, target, testProjects }) }),
  );
}

function waiverName({ waiver, subject }) {
  return waiver && [waiver, subject].filter(Boolean).join(':');
}

function harness(...args) {
  const { stdout, stderr } = spawnSync(process.execPath, [join(root, 'bin/run.js'), ...args, '--json'], {
    cwd,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  return stdout.trim() ? JSON.parse(stdout) : { error: { message: stderr } };
}

function refusalsIn({ checks = [], error }) {
  const found = checks.flatMap(({ id, findings }) =>
    findings
      .filter(({ severity }) => severity === 'error')
      .map((finding) => ({
        check: id,
        place: [finding.file, finding.line].filter(Boolean).join(':'),
        cause: finding.message.split('\n')[0],
        waiver: waiverName(finding),
      })),
  );
  return checks.length === 0 && error ? [{ check: 'setup', place: '', cause: error.message }] : found;
}

function printSummary(results) {
  const verdicts = results.map(({ verdict }) => verdict);
  const counts = [...new Set(verdicts)].map(
    (one) => `${one}: ${verdicts.filter((other) => other === one).length}`,
  );
  console.log(`\n${results.length} commits. ${counts.join('; ')}.`);
  for (const { commit, subject, refusals } of results.filter((result) => result.refusals.length > 0)) {
    console.log(`\n${commit.slice(0, 8)} ${subject}`);
    for (const { check, place, cause, waiver } of refusals) {
      console.log(`- ${check} ${place}: ${cause}${waiver ? ` [--allow ${waiver}]` : ''}`);
    }
  }
}
