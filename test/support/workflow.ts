import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import cmdShim from 'cmd-shim';
import { execa } from 'execa';
import { parse } from 'yaml';
import { ciSetupOf } from '../../src/agents/open-agent.ts';
import { workflowsOf } from '../../src/setup/init/files.ts';
import { projectRoot } from './environment.ts';
import { pwshPath } from './powershell.ts';
import type { Repository } from './repository.ts';

/** The jobs of both workflows, by their ids. */
export const workflowsFor = (kind = 'codex') =>
  workflowsOf('github', ciSetupOf(kind)).map(([path, text]) => ({ path, text }));
export const workflowJobs = () => Object.assign({}, ...workflowsFor().map(({ text }) => parse(text).jobs));

/** The commands that a runner would obey in a step's log, read by the runner's rules. */
export function obeyedCommands(log: string) {
  const commands = [];
  let resumeToken: string | undefined;
  for (const line of log.split(/\r\n|\r|\n/)) {
    const [, name, properties = '', data = ''] =
      /^\s*::([\w-]+)(?: (.*?))?::(.*)$/.exec(line) ?? /##\[([\w-]+)(?: (.*?))?\](.*)$/.exec(line) ?? [];
    if (name === undefined) continue;
    if (resumeToken !== undefined) resumeToken = name === resumeToken ? undefined : resumeToken;
    else if (name === 'stop-commands') resumeToken = data;
    else commands.push({ name, ...propertiesOf(properties), message: unescaped(data) });
  }
  return commands;
}

/** Runs one script step as a runner does with `shell: pwsh`. `harness` is the PowerShell shim that npm writes. */
export function runStep(repository: Repository, job: string, name: string, env = {}) {
  return runScript(repository, workflowJobs()[job].steps.find((step) => step.name === name).run, env);
}

export function runAzureStep(repository: Repository, name: string, env = {}) {
  const [{ steps }] = parse(workflowsOf('azure', ciSetupOf('codex'))[0][1]).jobs;
  return runScript(repository, steps.find((step) => step.displayName === name).pwsh, env);
}

async function runScript(repository: Repository, run: string, env: object) {
  const runner = join(repository.folder, 'runner');
  const [script, output, summary] = ['step.ps1', 'output', 'summary'].map((file) => join(runner, file));
  mkdirSync(runner, { recursive: true });
  await cmdShim(join(projectRoot, 'bin/run.js'), join(runner, 'bin/harness'));
  rmSync(join(runner, 'bin/harness'));
  const ending = 'if ((Test-Path -LiteralPath variable:\\LASTEXITCODE)) { exit $LASTEXITCODE }';
  writeFileSync(script, `$ErrorActionPreference = 'stop'\n${run}\n${ending}\n`);
  for (const file of [output, summary]) writeFileSync(file, '');
  const result = await execa(pwshPath(), ['-NoProfile', '-Command', `. '${script}'; exit $LASTEXITCODE`], {
    cwd: repository.root,
    env: {
      ...repository.env,
      PATH: [join(runner, 'bin'), repository.env.PATH].join(delimiter),
      POWERSHELL_TELEMETRY_OPTOUT: '1',
      POWERSHELL_UPDATECHECK: 'Off',
      RUNNER_TEMP: runner,
      GITHUB_OUTPUT: output,
      GITHUB_STEP_SUMMARY: summary,
      ...env,
    },
    extendEnv: false,
    input: '',
    reject: false,
    all: true,
  });
  return {
    exitCode: result.exitCode,
    log: result.all,
    commands: obeyedCommands(result.all),
    output: readFileSync(output, 'utf8').trim(),
    summary: readFileSync(summary, 'utf8'),
    temp: runner,
  };
}

function propertiesOf(text: string) {
  const pairs = text.split(',').filter(Boolean);
  return Object.fromEntries(pairs.map((pair) => /^(.*?)=(.*)$/.exec(pair).slice(1).map(unescaped)));
}

const unescaped = (text: string) => text.replace(/%(25|0A|0D|3A|2C)/g, decodeURIComponent);
