import type { OpenAgent } from '../agents/agent.ts';
import type { AgentChoice } from '../config/execution-settings.ts';
import type { Config } from '../config/schema.ts';
import type { Journal } from '../journal/journal.ts';
import type { PhaseBranch } from './git/commits.ts';
import type { Bounds } from './stopping/bounds.ts';

export interface ExecuteOptions {
  push?: boolean;
  /** The push is for a pull request. */
  pr?: boolean;
  includeChanges?: boolean;
  verifyOnly?: boolean;
  /** With `verifyOnly`: what the person says of their work. */
  summary?: string;
  /** Wait out a usage limit. */
  wait?: boolean;
  /** How many steps may run at once. */
  workers?: number;
  /** Carry on with the steps that do not depend on a stopped one. */
  keepGoing?: boolean;
  noGuard?: boolean;
  /** What the command line chose for the implementer. */
  choice?: AgentChoice;
  /** Shared by all the phases of one command. */
  bounds?: Bounds;
  /** What carries on after a stop, if it is not `harness execute <phase>`. */
  resumeCommand?: string;
  /** The branch of the phase that ran before this one in the same checkout. */
  buildsOn?: string;
  /** In place of the agent that the config names. */
  openAgent?: OpenAgent;
}

/** One phase in one work tree, with the lock held. */
export interface PhaseContext extends Readonly<PhaseBranch> {
  readonly journal: Journal;
  /** The work tree is one step's own, and not the checkout of the phase's branch. */
  readonly isWorker?: true;
}

/** The same, once the plan has passed its checks. */
export interface RunContext extends PhaseContext {
  /** The settings as the run found them. */
  readonly config: Config;
}
