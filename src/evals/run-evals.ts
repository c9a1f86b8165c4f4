import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { settingsFor } from '../agents/roles.ts';
import type { AgentChoice } from '../config/execution-settings.ts';
import { configOrDefaults } from '../config/load.ts';
import { addTokens, NO_TOKENS, type Tokens } from '../journal/call.ts';
import { type Listener, tokensOf } from '../journal/events.ts';
import type { Expectation } from '../plan/scenario-schema.ts';
import { expectedFailure, HarnessError } from '../system/errors.ts';
import { withScratchFolder } from '../system/files.ts';
import { Git } from '../system/git/git.ts';
import { throwIfInterrupted } from '../system/interruption.ts';
import { realPath } from '../system/paths.ts';
import { asPermissions } from './answers.ts';
import { findScenarios } from './find-scenarios.ts';
import { judge } from './judge.ts';
import { type LoadedScenario, loadScenarios } from './load-scenarios.ts';
import { readFiles } from './observe.ts';
import { play } from './play.ts';
import { createScenarioRepository } from './repository.ts';

export interface EvalOptions {
  /** A live agent, in place of the scripts. */
  live?: AgentChoice;
  /** Leave each scenario's repository in the temp folder. */
  keep?: boolean;
  onEntry?: Listener;
  onResult?(result: ScenarioResult): void;
}

export interface ScenarioResult {
  name: string;
  file: string;
  description: string;
  status: 'passed' | 'failed' | 'skipped';
  problems: string[];
  tokens: Tokens;
  durationMs: number;
  /** Its repository, if that was kept. */
  folder?: string;
}

/** What `--json` prints. */
export interface EvalResult {
  ok: boolean;
  agent: string;
  passed: number;
  failed: number;
  skipped: number;
  /** From 0 to 1, of those that ran. */
  passRate: number;
  scenarios: ScenarioResult[];
}

interface EvalContext extends EvalOptions {
  project?: Git;
  /** The settings that choose the live agent. */
  config: object;
}

/** `harness eval`. The scenarios run one after another, since a build takes the whole machine. */
export async function runEvals(typed: readonly string[], options: EvalOptions): Promise<EvalResult> {
  const project = await Git.open(process.cwd()).catch(outsideRepository);
  const root = project?.root ?? process.cwd();
  const loaded = loadScenarios(await findScenarios(typed, project?.root), root);
  if (options.live && loaded.every(({ live }) => live === false)) {
    const remedy = 'Leave out --agent, or name another scenario.';
    throw new HarnessError('usage', 'None of these scenarios can run on a live model.', remedy);
  }
  const setting = { ...options, project, config: options.live ? await liveConfig(root, options.live) : {} };
  const scenarios: ScenarioResult[] = [];
  for (const scenario of loaded) {
    const result = await runScenario(scenario, setting);
    scenarios.push(result);
    options.onResult?.(result);
  }
  const count = (wanted: string): number => scenarios.filter(({ status }) => status === wanted).length;
  const [passed, failed, skipped] = [count('passed'), count('failed'), count('skipped')];
  const agent = options.live?.agent ?? 'scripted';
  return {
    ok: failed === 0,
    agent,
    passed,
    failed,
    skipped,
    passRate: passed / (passed + failed),
    scenarios,
  };
}

async function runScenario(scenario: LoadedScenario, setting: EvalContext): Promise<ScenarioResult> {
  const { name, file, description } = scenario;
  const result = { name, file, description, problems: [], tokens: NO_TOKENS, durationMs: 0 };
  const expectation = setting.live ? liveExpectation(scenario) : scenario.expect;
  if (!expectation) return { ...result, status: 'skipped' };

  const started = performance.now();
  let tokens = NO_TOKENS;
  const listener: Listener = (entry) => {
    tokens = addTokens(tokens, tokensOf(entry));
    setting.onEntry?.(entry);
  };
  const tryIn = (folder: string): Promise<string[]> =>
    playAndJudge(folder, scenario, expectation, { ...setting, onEntry: listener }).catch(asProblems);
  const folder = setting.keep ? realPath(await mkdtemp(join(tmpdir(), 'harness-eval-'))) : undefined;
  const problems = await (folder ? tryIn(folder) : withScratchFolder(tryIn));
  const durationMs = Math.round(performance.now() - started);
  return {
    ...result,
    status: problems.length > 0 ? 'failed' : 'passed',
    problems,
    tokens,
    durationMs,
    folder,
  };
}

async function playAndJudge(
  folder: string,
  scenario: LoadedScenario,
  expectation: Expectation,
  { project, config, live, onEntry }: EvalContext & { onEntry: Listener },
): Promise<string[]> {
  const permissions = [...scenario.step.permissions, ...(live ? asPermissions(scenario.approvals) : [])];
  const git = await createScenarioRepository(folder, { scenario, project, config, permissions });
  const observed = await play({ git, scenario, live: live !== undefined, listener: onEntry });
  return judge(expectation, {
    ...observed,
    files: await readFiles(git.root, Object.keys(expectation.files)),
  });
}

/** A model chooses its own moves, so only the state in the end is judged. */
function liveExpectation({ live, expect: { status, files } }: LoadedScenario): Expectation | undefined {
  return live === false ? undefined : (live ?? { status, files });
}

/** The project's own settings for that agent hold in every scenario, whatever it starts from. */
async function liveConfig(root: string, choice: AgentChoice): Promise<object> {
  const agent = settingsFor(configOrDefaults(root), 'implementer', choice);
  const typed = agent.command?.replaceAll('\\', '/');
  // A path is relative to the project, and the scenario runs elsewhere.
  const command = typed?.includes('/') ? resolve(root, typed) : typed;
  return { agent: { ...agent, command } };
}

function asProblems(error: unknown): string[] {
  throwIfInterrupted();
  const failure = expectedFailure(error);
  if (!failure) throw error;
  return [
    `It could not run: ${[failure.message, failure.remedy].filter(Boolean).join(' ')}`,
    ...failure.diagnostics.map(({ file, message, fix }) => `${file}: ${message} ${fix}`),
  ];
}

/** A repository that git refuses to open is another matter: its scenarios would be left out unseen. */
function outsideRepository(error: unknown): undefined {
  if (error instanceof HarnessError && error.kind === 'usage') return undefined;
  throw error;
}
