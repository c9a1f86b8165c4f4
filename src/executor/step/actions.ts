import type { LimitFunction } from 'p-limit';
import { MOST_CALLS } from '../../journal/call.ts';
import { minutesToMs } from '../../system/clock.ts';
import type { Baselines } from '../../verify/background-baseline.ts';
import { chooseImplementer, type RunAgents } from '../agents.ts';
import type { AttemptActions } from '../attempts.ts';
import { makeCall } from '../call/call.ts';
import type { ProofResult } from '../decision.ts';
import type { ClaimedWork } from '../proof/proof.ts';
import type { ExecuteOptions } from '../run.ts';
import type { StopCheck } from '../stopping/boundary.ts';
import type { ActiveStep } from './active-step.ts';
import { seekAdvice } from './advice.ts';
import { StepBaseline } from './baseline.ts';
import { type AgentSlot, announceWait, type Outages, waitUntil } from './outages.ts';

/** What the steps of a run have in common. */
export interface RunSetup {
  options: ExecuteOptions;
  agents: RunAgents;
  outages: Outages;
  baselines: Baselines;
  checkStop: StopCheck;
  /** One step at a time writes to the plan and commits it. */
  planEdits: LimitFunction;
  /** One worker at a time is verified and lands, since one `dotnet build` already uses the whole machine. */
  landing: LimitFunction;
}

/** Verifies claimed work and, if it passes, puts it and its records on the phase's branch. */
export type Land = (active: ActiveStep, claimed: ClaimedWork) => Promise<ProofResult>;

/** For a usage limit that names no reset time: this many of the usual pauses. */
const PAUSES_FOR_UNKNOWN_RESET = 10;
const FALLBACK_MS = minutesToMs(15);

/** What the attempt loop does to the real agent, repository and journal. */
export function attemptActions(started: ActiveStep, setup: RunSetup, land: Land): AttemptActions {
  const { agents, outages, checkStop, options } = setup;
  const { step, config, log } = started;
  // A worker's base moves when other steps land.
  const active = (): ActiveStep => ({ ...started, base: log.progress.base });
  const retryMs = config.agent.retrySeconds * 1000;
  const baseline = new StepBaseline(setup.baselines);
  let slot: AgentSlot = 'main';
  const handOver = (until: number): boolean => {
    if (!outages.canReplace(slot)) return false;
    outages.report(slot, until);
    log.record({ type: 'note', message: `The ${slot === 'main' ? 'fallback' : 'main'} agent takes over.` });
    return true;
  };
  return {
    checkStopAndAskAdvisor: async () => {
      await checkStop('call');
      return seekAdvice(active(), agents.advisor);
    },
    call: async (attempt) => {
      const baseProblem = await baseline.beforeCall(active());
      // A baseline run can take as long as the whole suite.
      await checkStop('call');
      slot = await outages.waitForAgent(log, checkStop);
      const failures = log.progress.attempts.filter(({ outcome }) => outcome === 'failed').length;
      return makeCall(active(), chooseImplementer(agents, step.step, slot, failures), attempt, baseProblem);
    },
    prove: async (summary, { tree, folder, claim }) => {
      await baseline.beforeVerifying(log);
      return land(active(), {
        summary,
        tree,
        requests: 'requests' in claim ? claim.requests : undefined,
        call: { folder, reviewer: agents.reviewer },
      });
    },
    refuse: (cause) => log.record({ type: 'attempt-failed', cause }),
    retryAfterFault: async (cause, attempt) => {
      log.record({ type: 'attempt-cut-short', cause });
      if (attempt === MOST_CALLS || handOver(Date.now() + FALLBACK_MS)) return;
      const time = Date.now() + retryMs * attempt;
      announceWait(log, time, 'before the next call');
      await waitUntil(time, checkStop);
    },
    waitOutLimit: async (resetsAt) => {
      const reset = resetsAt ? Date.parse(resetsAt) : Date.now() + retryMs * PAUSES_FOR_UNKNOWN_RESET;
      if (!handOver(Math.max(reset, Date.now() + FALLBACK_MS))) {
        if (!options.wait) return false;
        // The reset is given to the minute, so a call just after it may be refused once more.
        outages.report(slot, Math.max(reset, Date.now() + retryMs));
      }
      log.record({ type: 'call-refunded' });
      return true;
    },
  };
}
