import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Flags } from '@oclif/core';
import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { textArg } from '../cli/flags.ts';
import { AGENT_KINDS } from '../config/agent-kinds.ts';
import { runEvals } from '../evals/run-evals.ts';
import type { Entry } from '../journal/events.ts';
import { HarnessError } from '../system/errors.ts';
import { unlessMissing, writeAtomically } from '../system/files.ts';
import { plural } from '../system/text.ts';
import { renderJunit, renderPassRate, renderScenario } from '../views/eval.ts';
import { colorsFor, printProgress, printResult, printWarning } from '../views/output.ts';
import { renderEntry } from '../views/run/lines.ts';

export default class Eval extends HarnessCommand {
  static override summary = 'Prove your rules, guard settings and checks on scenarios, with no tokens spent.';
  static override examples = [
    'harness eval',
    'harness eval .harness/evals --junit evals.xml',
    'harness eval normal --agent codex',
  ];
  static override strict = false;
  static override args = {
    scenario: textArg({
      description:
        'Scenarios by name, file or folder. By default, the shipped ones and those in .harness/evals.',
    }),
  };
  static override flags = {
    agent: Flags.option({
      description: "Give each scenario's task to this live agent, in place of its script.",
      options: AGENT_KINDS,
    })(),
    model: Flags.string({
      description: 'The model for the live agent.',
      helpValue: '<name>',
      dependsOn: ['agent'],
    }),
    effort: Flags.string({
      description: 'The reasoning effort for the live agent.',
      helpValue: '<level>',
      dependsOn: ['agent'],
    }),
    junit: Flags.string({ description: 'Also write the results as JUnit XML.', helpValue: '<file>' }),
    keep: Flags.boolean({ description: "Keep each scenario's repository, and say where it is." }),
    verbose: Flags.boolean({ description: 'Show every move and check.' }),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Eval);
    const { agent, model, effort, keep } = flags;
    const junitFile = flags.junit === undefined ? undefined : await placeForFile(flags.junit);
    const [print, stream] = flags.json ? [printProgress, process.stderr] : [printResult, process.stdout];
    const result = await runEvals(argv.map(String), {
      live: agent && { agent, model, effort },
      keep,
      onEntry: flags.verbose ? printEntry : warnIfUnguarded,
      onResult: (scenario) => print(renderScenario(scenario, colorsFor(stream))),
    });
    if (junitFile) await writeAtomically(junitFile, renderJunit(result));
    this.report(flags, {
      outcome: result.ok ? 'done' : 'failed',
      error: result.ok ? undefined : { message: `${plural(result.failed, 'scenario')} failed.` },
      json: result,
      text: (colors) => renderPassRate(result, colors),
    });
  }
}

/** Asked first, so that a slip does not cost the results of a long run. */
async function placeForFile(typed: string): Promise<string> {
  const file = resolve(typed);
  if (!(await unlessMissing(stat(file)))?.isDirectory()) return file;
  throw new HarnessError('usage', `${file} is a folder.`, 'Give --junit the name of a file.');
}

function warnIfUnguarded(entry: Entry): void {
  if (entry.type === 'agent-ready' && !entry.agent.guarded)
    printWarning(`No guard rules on the commands of the "${entry.agent.kind}" agent.`);
}

function printEntry(entry: Entry): void {
  const text = renderEntry(entry, colorsFor(process.stderr));
  if (text !== undefined) printProgress(text);
}
