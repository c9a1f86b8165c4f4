import type { Published } from '../delivery/pr/publish.ts';
import { type Request, waitingRequests } from '../guard/approvals/requests.ts';
import { addTokens, NO_TOKENS, type Tokens } from '../journal/call.ts';
import { type Entry, type RunError, tokensOf } from '../journal/events.ts';
import { readPhaseIndex, type StepStatus } from '../plan/phase-index.ts';
import type { Need } from '../state/next-action.ts';
import { stateAfterRun } from '../state/phase-state.ts';
import { ExitCode, type HarnessError, type Outcome } from '../system/errors.ts';
import type { Git } from '../system/git/git.ts';
import { describeFinding } from '../verify/failure-text.ts';
import { chooseBranch } from './git/choose-branch.ts';
import type { ExecuteOptions } from './run.ts';

/** How a run ended: what `--json` prints and `onFinish` reads. */
export interface RunResult {
  ok: boolean;
  outcome: Outcome;
  exitCode: number;
  phase: string;
  branch: string;
  /** `calls` counts those of this run. */
  steps: { step: number; name: string; status: StepStatus; calls: number; commit?: string }[];
  /** The steps that this run completed. */
  completed: number[];
  pushed: boolean;
  /** With --pr. */
  pullRequest?: Pick<Published, 'number' | 'url' | 'action' | 'replied'>;
  /** The phase's own worktree, if it had to stay. */
  worktree?: string;
  tokens: Tokens;
  durationMs: number;
  warnings: string[];
  /** Commands that the guard denied for want of an approval. */
  requests: Pick<Request, 'id' | 'step' | 'rule' | 'reason' | 'command'>[];
  error?: RunError;
  /** What waits for a person. */
  needs: Need[];
  /** The command that a person would run next. */
  next?: string;
  /** Why `onFinish` failed, if it did. */
  notifyError?: string;
}

export function runError({ message, remedy, diagnostics }: HarnessError): RunError {
  return { message, remedy, diagnostics };
}

/** Adds up the events of one run. */
export class RunTally {
  private readonly started = performance.now();
  private readonly calls = new Map<number, number>();
  private readonly completed: number[] = [];
  private readonly warnings: string[] = [];
  private tokens = NO_TOKENS;
  private pushed = false;

  add(entry: Entry): void {
    if (entry.type === 'call-started') this.calls.set(entry.step, (this.calls.get(entry.step) ?? 0) + 1);
    this.tokens = addTokens(this.tokens, tokensOf(entry));
    if (entry.type === 'step-completed') this.completed.push(entry.step);
    if (entry.type === 'pushed') this.pushed = true;
    if (entry.type === 'warning') this.warnings.push(entry.message);
    if (entry.type === 'work-committed') {
      const findings = entry.evidence.checks.flatMap((check) => check.findings);
      const warned = findings.filter(({ severity }) => severity === 'warning');
      this.warnings.push(...warned.map((finding) => `Step ${entry.step}: ${describeFinding(finding)}`));
    }
    if (entry.type === 'diagnostic') {
      const { file, line, column, message } = entry.diagnostic;
      this.warnings.push(`${file}:${line}:${column}: ${message}`);
    }
  }

  async result(
    git: Git,
    phase: string,
    options: ExecuteOptions,
    failure: HarnessError | undefined,
  ): Promise<RunResult> {
    const outcome = failure?.kind ?? 'done';
    // An index that cannot be read is the failure that is being reported.
    const { steps } = await readPhaseIndex(git.root, phase).catch(() => ({ steps: [] }));
    const requests = await waitingRequests(git, phase);
    return {
      ok: !failure,
      outcome,
      exitCode: ExitCode[outcome],
      phase,
      branch: await chooseBranch(git, phase),
      steps: steps.map(({ step, name, status, commit }) => ({
        step,
        name,
        status,
        calls: this.calls.get(step) ?? 0,
        commit,
      })),
      completed: this.completed,
      pushed: this.pushed,
      tokens: this.tokens,
      durationMs: Math.round(performance.now() - this.started),
      warnings: this.warnings,
      requests: requests.map(({ id, step, rule, reason, command }) => ({ id, step, rule, reason, command })),
      error: failure && runError(failure),
      ...(await stateAfterRun(git, phase, failure, options.resumeCommand)),
    };
  }
}
