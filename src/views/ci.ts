import { appendFile } from 'node:fs/promises';
import { createColors } from 'picocolors';
import type { Verification } from '../journal/verification.ts';
import type { CiSystem } from '../plan/layout.ts';
import { asFailure, type Diagnostic, errorMessage, type Outcome } from '../system/errors.ts';
import { interruption } from '../system/interruption.ts';
import type { VerifyProgress } from '../verify/verify.ts';
import { inertForAzure, issueLines, logFolderLine, uploadSummaryLine } from './azure-commands.ts';
import { renderFailure } from './failure.ts';
import { type Annotation, annotationLines, inertText } from './github-commands.ts';
import { failureSummary, verificationSummary } from './github-summary.ts';
import { printResult } from './output.ts';
import { renderCheck, renderVerdict, verificationEnding } from './verification.ts';

/** How a verification shows what it finds along the way. */
export interface VerifyView {
  onWarning: (warning: Diagnostic) => void;
  onProgress: (progress: VerifyProgress) => void;
}

type RunVerification = (view: VerifyView) => Promise<{ verification: Verification; logDir: string }>;

/** How one CI system is told things through a job's log. */
interface CiFormat {
  /** Text that the system only shows. */
  inert(this: void, text: string): string;
  annotationLines(annotations: readonly Annotation[]): string[];
  publishSummary(summary: string): Promise<void>;
  publishLogs?(folder: string): void;
}

const CI_FORMATS: Record<CiSystem, CiFormat> = {
  github: {
    inert: inertText,
    annotationLines,
    publishSummary: async (summary) => {
      if (process.env.GITHUB_STEP_SUMMARY) await appendFile(process.env.GITHUB_STEP_SUMMARY, summary);
    },
  },
  azure: {
    inert: inertForAzure,
    annotationLines: issueLines,
    publishSummary: async (summary) => printResult(await uploadSummaryLine(summary)),
    publishLogs: (folder) => printResult(logFolderLine(folder)),
  },
};

const PLAIN = createColors(false);

/** `harness verify --format`: the log, annotations and the job summary, also when it cannot start. */
export async function verifyForCi(system: CiSystem, verify: RunVerification): Promise<Outcome> {
  const format = CI_FORMATS[system];
  const log = (text: string): void => printResult(format.inert(text));
  // A summary that cannot be written does not change the verdict.
  const publish = async (all: Annotation[], summary: string): Promise<void> => {
    for (const line of format.annotationLines(all)) printResult(line);
    await format
      .publishSummary(summary)
      .catch((error: unknown) =>
        log(`warning: The job summary could not be written: ${errorMessage(error)}`),
      );
  };
  const annotations: Annotation[] = [];
  const view: VerifyView = {
    onWarning: (warning) => annotations.push(diagnosticAnnotation(warning)),
    onProgress: (progress) => {
      if (progress.type === 'check-finished') log(renderCheck(progress.result, PLAIN));
    },
  };
  try {
    const { verification, logDir } = await verify(view);
    log(renderVerdict(verification, logDir, PLAIN));
    format.publishLogs?.(logDir);
    await publish(
      [...annotations, ...verificationAnnotations(verification)],
      verificationSummary(verification),
    );
    return verificationEnding(verification).outcome ?? 'done';
  } catch (error) {
    if (interruption.aborted) throw error;
    const failure = asFailure(error);
    log(renderFailure(failure, PLAIN));
    annotations.push(faultAnnotation(failure), ...failure.diagnostics.map(diagnosticAnnotation));
    await publish(annotations, failureSummary(failure));
    return failure.kind;
  }
}

function verificationAnnotations({ checks, fault }: Verification): Annotation[] {
  const findings = checks.flatMap(({ id, findings: own }) =>
    own.map((finding) => ({
      ...finding,
      file: finding.file ?? finding.project,
      line: finding.file === undefined ? undefined : finding.line,
      title: `Harness ${id}${finding.code ? ` (${finding.code})` : ''}`,
    })),
  );
  return fault ? [faultAnnotation(fault), ...findings] : findings;
}

function faultAnnotation({ message, remedy }: { message: string; remedy?: string }): Annotation {
  const text = remedy ? `${message}\n${remedy}` : message;
  return { severity: 'error', title: 'Harness could not verify', message: text };
}

function diagnosticAnnotation({ severity, file, line, message, fix }: Diagnostic): Annotation {
  return { severity, file, line, title: 'Harness', message: `${message}\n${fix}` };
}
