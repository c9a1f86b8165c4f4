import { HarnessError } from '../../system/errors.ts';
import { throwIfInterrupted } from '../../system/interruption.ts';
import type { Lock } from '../../system/lock.ts';
import { type Bounds, STOP_REQUESTED } from './bounds.ts';
import { stopRequest } from './stop-request.ts';

/** Called where a run may end cleanly. Throws if it was asked to, or has reached a bound. */
export type StopCheck = (before: 'step' | 'call') => Promise<void>;

export function stopCheck(bounds: Bounds, lock: Lock, resumeCommand: string): StopCheck {
  return async (before) => {
    throwIfInterrupted();
    const requested = (await stopRequest(lock)) && STOP_REQUESTED;
    const reason = requested ?? (before === 'step' ? bounds.reachedForStep() : bounds.reached());
    if (reason) throw stoppedError(reason, resumeCommand);
    if (before === 'step') bounds.startStep();
  };
}

export function stoppedError(reason: string, resumeCommand: string): HarnessError {
  return new HarnessError('stopped', `Stopped because ${reason}.`, `To resume, run \`${resumeCommand}\`.`);
}
