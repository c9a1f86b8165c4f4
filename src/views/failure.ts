import type { Diagnostic, HarnessError } from '../system/errors.ts';
import { type Colors, colorsFor, printProgress, shown } from './output.ts';

export function renderFailure({ message, remedy, diagnostics }: HarnessError, colors: Colors): string {
  return [
    `${colors.red('error:')} ${shown(message)}`,
    ...diagnostics.map((diagnostic) => renderDiagnostic(diagnostic, colors)),
    ...(remedy ? [shown(remedy)] : []),
  ].join('\n');
}

export function printDiagnostic(diagnostic: Diagnostic): void {
  printProgress(renderDiagnostic(diagnostic, colorsFor(process.stderr)));
}

/** file:line:column is what editors and terminals turn into a link. */
export function renderDiagnostic(diagnostic: Diagnostic, colors: Colors): string {
  const { severity, file, line, column, message, fix } = diagnostic;
  const label = (severity === 'error' ? colors.red : colors.yellow)(`${severity}:`);
  return `${colors.bold(shown(`${file}:${line}:${column}:`))} ${label} ${shown(message)}\n  ${shown(fix)}`;
}
