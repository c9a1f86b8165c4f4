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
import { findScenarios } from './find-scenarios.ts';
import { judge } from './judge.ts';
import { type LoadedScenario, loadScenarios } from './load-scenarios.ts';
import { readFiles } from './observe.ts';
import { play } from './play.ts';
import { createScenarioRepository, type ScenarioRun } from './repository.ts';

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

/** `harness eval`. The scenarios run one after another, since a build takes the whole machine. */
export async function runEvals(typed: readonly string[], options: EvalOptions): Promise<EvalResult> {
  const project = await Git.open(process.cwd()).catch(outsideRepository);
  const root = project?.root ?? process.cwd();
  const loaded = loadScenarios(await findScenarios(typed, project?.root), root);
  if (options.live && loaded.every(({ live }) => live === false)) {
    const remedy = 'Leave out --agent, or name another scenario.';
    throw new HarnessError('usage', 'None of these scenarios can run on a live model.', remedy);
  }
  const live = options.live && liveConfig(root, options.live);
  const scenarios: ScenarioResult[] = [];
  for (const scenario of loaded) {
    const result = await runScenario({ scenario, project, live }, options);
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

async function runScenario(run: ScenarioRun, { keep, onEntry }: EvalOptions): Promise<ScenarioResult> {
  const { name, file, description } = run.scenario;
  const expectation = run.live ? liveExpectation(run.scenario) : run.scenario.expect;
  if (!expectation)
    return { name, file, description, problems: [], tokens: NO_TOKENS, durationMs: 0, status: 'skipped' };

  const started = performance.now();
  let tokens = NO_TOKENS;
  const playAndJudge = async (root: string): Promise<string[]> => {
    const git = await createScenarioRepository(root, run);
    const observed = await play(git, run, (entry) => {
      tokens = addTokens(tokens, tokensOf(entry));
      onEntry?.(entry);
    });
    const files = await readFiles(git.root, Object.keys(expectation.files));
    return judge(expectation, { ...observed, files });
  };
  const tryIn = (root: string): Promise<string[]> => playAndJudge(root).catch(asProblems);
  const folder = keep ? realPath(await mkdtemp(join(tmpdir(), 'harness-eval-'))) : undefined;
  const problems = await (folder ? tryIn(folder) : withScratchFolder(tryIn));
  const durationMs = Math.round(performance.now() - started);
  const status = problems.length > 0 ? 'failed' : 'passed';
  return { name, file, description, problems, tokens, durationMs, status, folder };
}

/** A model chooses its own moves, so only the state in the end is judged. */
function liveExpectation({ live, expect: { status, files } }: LoadedScenario): Expectation | undefined {
  return live === false ? undefined : (live ?? { status, files });
}

/** The project's own settings for that agent hold in every scenario, whatever it starts from. */
function liveConfig(root: string, choice: AgentChoice): object {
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
