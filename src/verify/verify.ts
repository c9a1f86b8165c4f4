import { statfs } from 'node:fs/promises';
import type { CheckResult, Finding, Verification, Waiver } from '../journal/verification.ts';
import { expectedFailure } from '../system/errors.ts';
import { withScratchFolder } from '../system/files.ts';
import { allowancesOf } from './allowances.ts';
import { configForBase } from './baseline.ts';
import type { Check, CheckOutcome } from './check.ts';
import { restore } from './checks/build.ts';
import { rewrites } from './checks/rewrites.ts';
import { type Fault, fullDisk } from './faults.ts';
import { arranged, error, isError } from './findings.ts';
import { Inspection, type VerifyRequest } from './inspection.ts';
import { holdForApproval } from './integrity/expectations.ts';
import { pathHider } from './local-paths.ts';
import { stagesFor } from './stages.ts';
import { applyWaivers, asWaiver, waiverName, waiversFor } from './waivers.ts';

export type { VerifyProgress, VerifyRequest } from './inspection.ts';

/** Runs the checks. Whatever the code did comes back as findings; only an interruption or a bug throws. */
export function verify(request: VerifyRequest): Promise<Verification> {
  return withScratchFolder(async (scratch) => {
    const inspection = new Inspection(request, scratch, await configForBase(request, request.changes));
    const granted = request.allow.map(asWaiver);
    const isSkipped = ({ skippedBy }: Check): boolean =>
      granted.some(({ waiver, subject }) => waiver === skippedBy && subject === undefined);
    const done: CheckRun[] = [];
    const findings = (): Finding[] => done.flatMap((run) => run.findings);
    const fault = (): Fault | undefined => done.find((run) => run.fault)?.fault;
    const isRefused = (): boolean =>
      findings().some(
        (one) => isError(one) && !one.requestedBy && !request.goesOnAfter?.includes(one.code ?? ''),
      );
    for (const stage of stagesFor(inspection)) {
      for (const check of stage) {
        if (fault() || isSkipped(check) || !((await check.applies?.(inspection)) ?? true)) continue;
        done.push(await runCheck(check, inspection, granted));
      }
      if (isRefused()) break;
    }
    // Whatever ended the verification, a build may have written to the work tree.
    if (done.some(({ result }) => result.id === restore.id) && (await rewrites.applies?.(inspection)))
      done.push(await runCheck(rewrites, inspection, granted));
    const { mode } = inspection;
    const ok = !findings().some(isError);
    const needed = [...(request.requests ?? []), ...done.flatMap((run) => run.requests)].filter((one) =>
      findings().some(({ requestedBy }) => requestedBy === waiverName(one)),
    );
    const evidence = done.reduce<CheckOutcome['evidence']>((all, run) => ({ ...all, ...run.evidence }), {});
    const changedExpectations = done.flatMap((run) => run.evidence?.changedExpectations ?? []);
    const waiversNeeded = waiversFor(findings());
    if (ok && mode === 'full') await inspection.remember();
    return {
      ok,
      mode,
      checks: done.map(({ result }) => result),
      tests: done.findLast(({ result }) => result.tests)?.result.tests ?? {
        passed: 0,
        failed: 0,
        skipped: 0,
      },
      testsAdded: [],
      allowances: allowancesOf(request, mode, findings(), evidence?.leftOut),
      ...evidence,
      ...(changedExpectations.length > 0 && { changedExpectations }),
      ...(waiversNeeded.length > 0 && { waiversNeeded }),
      ...(fault() && { fault: fault() }),
      ...(needed.length > 0 && !isRefused() && !fault() && { requests: needed }),
    };
  });
}

/** `findings` has them all, where `result` has only as many as can be shown. */
type CheckRun = CheckOutcome & { result: CheckResult; requests: Waiver[] };

async function runCheck(check: Check, inspection: Inspection, granted: Waiver[]): Promise<CheckRun> {
  const { request, workspace } = inspection;
  const hide = pathHider(workspace.context);
  request.onProgress?.({ type: 'check-started', id: check.id });
  const started = performance.now();
  const { command, tests, evidence, ...outcome } = await check.run(inspection).catch(asFault);
  const held = holdForApproval(evidence?.changedExpectations, inspection.config.tdd);
  const requested = [...(request.requests ?? []), ...held.requests];
  const findings = applyWaivers([...outcome.findings, ...held.findings], granted, requested);
  const result: CheckResult = {
    id: check.id,
    ok: !findings.some(isError),
    findings: arranged(findings).map((finding) => ({ ...finding, message: hide(finding.message) })),
    durationMs: Math.round(performance.now() - started),
    ...(command && { command }),
    ...(tests && { tests }),
  };
  const fault = result.ok
    ? undefined
    : (outcome.fault ?? (await statfs(request.git.root).then(fullDisk, () => undefined)));
  request.onProgress?.({ type: 'check-finished', result });
  return {
    result,
    findings,
    evidence,
    requests: held.requests,
    fault: fault && { ...fault, message: hide(fault.message) },
  };
}

/** A missing dotnet, a locked file or a full disk. */
function asFault(thrown: unknown): CheckOutcome {
  const failure = expectedFailure(thrown);
  if (failure?.kind !== 'environment') throw thrown;
  const { message, remedy = 'Fix that, then run the command again.' } = failure;
  return { findings: [error('environment', message)], fault: { message, remedy } };
}
