import { PROBE_IDS, type ProbeResult } from '../setup/doctor/doctor.ts';
import { plural } from '../system/text.ts';
import { renderDiagnostic } from './failure.ts';
import type { Problem } from './json-document.ts';
import { type Colors, indent, shown } from './output.ts';

const STATUS_WIDTH = 'skipped'.length;
const ID_WIDTH = Math.max(...PROBE_IDS.map(({ length }) => length));
const MOST_DIAGNOSTICS = 3;

export function renderProbe(
  { id, status, message, remedy, diagnostics = [] }: ProbeResult,
  colors: Colors,
): string {
  const paint = { ok: colors.green, warning: colors.yellow, failed: colors.red, skipped: colors.dim }[status];
  const text = [
    shown(message),
    ...diagnostics.slice(0, MOST_DIAGNOSTICS).map((diagnostic) => renderDiagnostic(diagnostic, colors)),
    ...(remedy ? [shown(remedy)] : []),
  ].join('\n');
  const margin = ' '.repeat(STATUS_WIDTH + ID_WIDTH + 4);
  return `${paint(status.padEnd(STATUS_WIDTH))}  ${id.padEnd(ID_WIDTH)}  ${indent(text, margin).trimStart()}`;
}

export function renderDoctorVerdict(problem: Problem | undefined, isSelfTest: boolean): string {
  if (problem) return `\n${problem.message} ${problem.remedy}`;
  return isSelfTest ? '\nThe self-test found no failure.' : '\nReady to run.';
}

export function doctorProblem(probes: ProbeResult[], isSelfTest: boolean): Problem | undefined {
  const failed = probes.filter(({ status }) => status === 'failed').length;
  if (failed === 0) return undefined;
  return {
    message: `${plural(failed, 'thing')} must be fixed before a run.`,
    remedy: `Then run \`harness doctor${isSelfTest ? ' --self-test' : ''}\` again.`,
  };
}
