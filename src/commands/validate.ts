import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { onePhaseOrAll } from '../cli/flags.ts';
import { findPhase } from '../plan/find-phase.ts';
import { findRoot } from '../plan/find-root.ts';
import { validatePlans, type Validation } from '../plan/validate.ts';
import { plural } from '../system/text.ts';
import { renderDiagnostic } from '../views/failure.ts';
import { diagnosticsEnding } from '../views/json-document.ts';
import type { Colors } from '../views/output.ts';

export default class Validate extends HarnessCommand {
  static override summary = 'Report every problem in the config and the plans.';
  static override description = 'Errors exit 4. Warnings exit 0.';
  static override examples = ['harness validate', 'harness validate add-parser --json'];
  static override args = onePhaseOrAll;
  static override flags = jsonFlag;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Validate);
    const root = findRoot(process.cwd());
    const phase = args.phase === undefined ? undefined : await findPhase(root, args.phase);
    const validation = await validatePlans(root, phase);
    const { phases: checked, errors: errorCount, warnings: warningCount, diagnostics } = validation;
    this.report(flags, {
      ...diagnosticsEnding(diagnostics),
      json: { checked, errorCount, warningCount, diagnostics },
      text: (colors) => renderValidation(validation, colors),
    });
  }
}

function renderValidation(validation: Validation, colors: Colors): string {
  const lines = validation.diagnostics.map((diagnostic) => renderDiagnostic(diagnostic, colors));
  return [...lines, ...(lines.length > 0 ? [''] : []), validationSummary(validation)].join('\n');
}

function validationSummary({ phases, errors, warnings }: Validation): string {
  const found =
    errors + warnings === 0 ? 'no problems' : `${plural(errors, 'error')}, ${plural(warnings, 'warning')}`;
  return `Checked the config and ${plural(phases.length, 'phase')}: ${found}.`;
}
