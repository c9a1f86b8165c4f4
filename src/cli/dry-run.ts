import { dryRun } from '../executor/dry-run.ts';
import type { Git } from '../system/git/git.ts';
import { printDiagnostic } from '../views/failure.ts';
import { printWarning, shown } from '../views/output.ts';
import { renderDryRun } from '../views/run/dry-run.ts';
import { checkedOutPhase } from './checked-out-phase.ts';
import type { Report } from './command.ts';

export async function reportDryRun(git: Git, typed: string, showPrompt: boolean): Promise<Report> {
  const { prompt, ...result } = await dryRun(git, await checkedOutPhase(git, typed));
  for (const diagnostic of result.diagnostics) printDiagnostic(diagnostic);
  for (const warning of result.warnings) printWarning(warning);
  if (showPrompt && prompt) return { json: { ...result, prompt }, text: () => shown(prompt).trimEnd() };
  return { json: result, text: (colors) => renderDryRun(result, colors) };
}
