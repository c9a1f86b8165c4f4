import type { Config } from '../config/schema.ts';
import { WAIVERS } from '../journal/verification.ts';
import { asArgument } from '../plan/command-line.ts';
import { AGENTS_FILE, handoffPath, phaseIndexPath, stepFilePath, stepRecordPath } from '../plan/layout.ts';
import { isCompleted, type Step } from '../plan/phase-index.ts';
import { readTextFile } from '../plan/text-file.ts';
import { HarnessError } from '../system/errors.ts';
import { packageFile, renderTemplate } from '../system/package-files.ts';
import { listAll } from '../system/text.ts';
import type { PromptFile, PromptSources } from './assemble.ts';
import { ownerDecisions } from './decisions.ts';

export interface PromptRequest {
  root: string;
  config: Config;
  phase: string;
  steps: readonly Step[];
  step: Step;
  /** What verification enforces under this config, beyond the common rules' own list. */
  enforced: string;
  failure?: string;
  stepText?: string;
}

const RULES_TEMPLATE = 'common-rules.md';

export async function readPromptSources(request: PromptRequest): Promise<PromptSources> {
  const { root, phase, steps, step, stepText } = request;
  const index = phaseIndexPath(phase);
  const summaryOf = (other: Step | undefined): PromptSources['lastSummary'] =>
    other?.summary ? { step: other.step, path: index, text: other.summary } : undefined;
  const position = steps.findIndex((other) => other.step === step.step);
  const stepFile = stepFilePath(phase, step.step);
  return {
    agents: await readOptional(root, AGENTS_FILE),
    rules: { path: `templates/${RULES_TEMPLATE}`, text: commonRules(request) },
    context: await Promise.all(step.context_files.map((path) => readRequired(root, path, step))),
    handoff: await readOptional(root, handoffPath(phase)),
    lastSummary: summaryOf(steps.slice(0, position).findLast(isCompleted)),
    dependencies: step.depends_on?.flatMap(
      (number) => summaryOf(steps.find((other) => other.step === number && isCompleted(other))) ?? [],
    ),
    decisions: { path: index, text: ownerDecisions(steps) },
    failure: request.failure,
    stepFile:
      stepText === undefined ? await readRequired(root, stepFile, step) : { path: stepFile, text: stepText },
  };
}

function commonRules({ config, phase, step, enforced }: PromptRequest): string {
  const anyOf = (items: readonly string[]): string =>
    listAll(
      items.map((item) => `\`${item}\``),
      'or',
    );
  const docsOnly = (): string => renderTemplate('docs-only-rule.md', { docsPaths: anyOf(config.docsPaths) });
  return renderTemplate(RULES_TEMPLATE, {
    phase,
    step: step.step,
    name: step.name,
    index: phaseIndexPath(phase),
    handoff: handoffPath(phase),
    record: stepRecordPath(phase, step.step),
    check: checkCommand(phase, step),
    target: config.target,
    frameworks: anyOf(config.frameworks),
    pairing: renderTemplate(config.tdd.pairing === 'covered' ? 'covered-rule.md' : 'pairing-rule.md', {
      testNames: anyOf(config.tdd.testNames.map((pattern) => pattern.replaceAll('{name}', 'Foo'))),
    }).trim(),
    docsOnly: step.validation === 'docs-only' ? docsOnly() : '',
    waivers: anyOf(WAIVERS),
    owns: step.owns ? renderTemplate('owns-rule.md', { owns: anyOf(step.owns) }) : '',
    enforced: enforced.trim(),
  }).trimEnd();
}

/** By its path, since `harness` may be another version, may not be on the agent's PATH, or be a blocked script. */
function checkCommand(phase: string, { step }: Step): string {
  const program = packageFile('bin', 'run.js').replaceAll('\\', '/');
  return `node ${asArgument(program)} verify --step ${asArgument(`${phase}/${step}`)}`;
}

async function readOptional(root: string, path: string): Promise<PromptFile | undefined> {
  const text = await readTextFile(root, path);
  return text === undefined ? undefined : { path, text };
}

async function readRequired(root: string, path: string, step: Step): Promise<PromptFile> {
  const file = await readOptional(root, path);
  if (file) return file;
  const remedy = 'Restore the file, or correct the plan.';
  throw new HarnessError(
    'usage',
    `${path} does not exist, but the prompt of step ${step.step} needs it.`,
    remedy,
  );
}
