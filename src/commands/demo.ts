import { HarnessCommand, jsonFlag } from '../cli/command.ts';
import { textArg } from '../cli/flags.ts';
import type { RunResult } from '../executor/result.ts';
import { createDemoRepository, runDemo } from '../setup/demo.ts';
import { type Colors, colorsFor, printProgress, shown } from '../views/output.ts';
import { withProgress } from '../views/run/progress.ts';
import { printRunProblems, renderRunResult } from '../views/run/result.ts';

export default class Demo extends HarnessCommand {
  static override summary =
    'See a whole phase run on real git and dotnet, with a scripted agent and no account.';
  static override examples = ['harness demo', 'harness demo try-harness'];
  static override args = {
    folder: textArg({ description: 'A new or empty folder. By default, harness-demo.' }),
  };
  static override flags = jsonFlag;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Demo);
    const git = await createDemoRepository(args.folder);
    printProgress(renderDemoIntroduction(git.root, colorsFor(process.stderr)));
    const result = await withProgress((listener) => runDemo(git, listener));
    printRunProblems(result);
    this.report(flags, {
      outcome: result.outcome,
      error: result.error,
      json: { ...result, folder: git.root },
      text: (colors) => renderDemoResult(result, git.root, colors),
    });
  }
}

function renderDemoIntroduction(folder: string, colors: Colors): string {
  return [
    `${colors.bold('Harness demo')} in ${shown(folder)}`,
    'A scripted agent replays recorded edits; no model is called. git, dotnet and the checks are real.',
    'In its first attempt the agent skips every test and claims success.',
  ].join('\n');
}

function renderDemoResult(result: RunResult, folder: string, colors: Colors): string {
  return [
    renderRunResult(result, colors),
    '',
    `The repository stays in ${shown(folder)}`,
    'Run the next command there, or look at `git log --stat` and docs/phase/.',
  ].join('\n');
}
