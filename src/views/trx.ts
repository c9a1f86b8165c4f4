import { describeTests } from '../plan/prose.ts';
import { plural } from '../system/text.ts';
import type { JudgedFile } from '../verify/trx/judge-files.ts';
import type { TestResult } from '../verify/trx/judge.ts';
import { type Colors, indent, SHORT_LINE, shown, shownLine } from './output.ts';

const FAILURES_SHOWN = 10;

export function renderTrxFiles(files: readonly JudgedFile[], colors: Colors): string {
  const lines = files.map((file) => renderFile(file, colors));
  if (files.length === 1) return lines.join('\n');
  const rejected = files.filter(({ accepted }) => !accepted).length;
  const total = `${plural(files.length, 'file')}: ${files.length - rejected} accepted, ${rejected} rejected.`;
  return [...lines, '', total].join('\n');
}

export function trxFilesJson(files: readonly JudgedFile[]): Omit<JudgedFile, 'failures'>[] {
  return files.map(({ failures: _failures, ...file }) => file);
}

function renderFile(judged: JudgedFile, colors: Colors): string {
  const { file, passed, failed, skipped, accepted, reasons, failures } = judged;
  const verdict = accepted ? colors.green('accepted') : colors.red('rejected');
  const counts = passed + failed + skipped > 0 ? `  ${describeTests(judged)}` : '';
  const more = failures.length - FAILURES_SHOWN;
  const details = [
    ...reasons.map(shown),
    ...failures.slice(0, FAILURES_SHOWN).map((failure) => renderFailedTest(failure, colors)),
    ...(more > 0 ? [`and ${plural(more, 'more failed test')}`] : []),
  ];
  const heading = `${verdict}  ${shownLine(file, Infinity)}${colors.dim(counts)}`;
  return [heading, ...details.map((line) => indent(line))].join('\n');
}

function renderFailedTest({ name, message }: TestResult, colors: Colors): string {
  return `${colors.red('failed:')} ${shownLine(name, SHORT_LINE)}${message ? `: ${shownLine(message, SHORT_LINE)}` : ''}`;
}
