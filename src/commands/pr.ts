import { Flags } from '@oclif/core';
import { openPhaseWork } from '../cli/checked-out-phase.ts';
import { HarnessCommand, jsonFlag, type Report } from '../cli/command.ts';
import { onePhase } from '../cli/flags.ts';
import { takeFeedback } from '../delivery/pr/feedback.ts';
import { previewPullRequest, publishPullRequest, type PublishRequest } from '../delivery/pr/publish.ts';
import { refuseBusyRepository } from '../executor/git/busy-repository.ts';
import { pushBranch } from '../executor/git/push.ts';
import { asArgument } from '../plan/command-line.ts';
import { withWorkTreeLock } from '../state/work-tree-lock.ts';
import { HarnessError } from '../system/errors.ts';
import { renderFeedback, renderPublished } from '../views/pull-request.ts';

export default class Pr extends HarnessCommand {
  static override summary = 'Push a finished phase, and open or update its draft pull request.';
  static override description =
    'On GitHub through gh, or on Azure DevOps, with your own login. It also replies to each review thread that a step has dealt with.';
  static override examples = [
    'harness pr add-parser',
    'harness pr add-parser --dry-run',
    'harness pr add-parser --feedback',
  ];
  static override args = onePhase;
  static override flags = {
    feedback: Flags.boolean({
      description: 'Turn unresolved review threads and failed checks into new steps.',
    }),
    base: Flags.string({
      description: "The branch that the pull request is for. By default, the repository's default branch.",
      helpValue: '<branch>',
    }),
    'dry-run': Flags.boolean({
      description: 'Print the pull request, or the new steps, and change nothing.',
    }),
    ...jsonFlag,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Pr);
    const { git, config, phase } = await openPhaseWork(args.phase, 'usage');
    await refuseBusyRepository(git);
    const branch = await git.branch();
    if (!branch)
      throw new HarnessError('usage', 'No branch is checked out.', "Switch to the phase's branch.");
    const push = (): Promise<void> => pushBranch({ git, config, phase, branch }, 'the command again.');
    const request = { git, config, phase, branch, push, base: flags.base?.replace(/^origin\//, '') };
    const work = (): Promise<Report> =>
      (flags.feedback ? reportFeedback : reportPublished)(request, flags['dry-run']);
    const holder = { command: `harness pr ${phase}`, phase };
    this.report(flags, await (flags['dry-run'] ? work() : withWorkTreeLock(git, holder, work)));
  }
}

async function reportPublished(request: PublishRequest, dryRun: boolean): Promise<Report> {
  const { phase } = request;
  const published = await (dryRun ? previewPullRequest : publishPullRequest)(request);
  const next = `harness pr ${asArgument(phase)}${dryRun ? '' : ' --feedback'}`;
  return { json: { phase, ...published, next }, text: (colors) => renderPublished(published, colors, next) };
}

async function reportFeedback(request: PublishRequest, dryRun: boolean): Promise<Report> {
  const { phase } = request;
  const feedback = await takeFeedback(request, dryRun);
  const command = dryRun ? `pr ${asArgument(phase)} --feedback` : `execute ${asArgument(phase)} --pr`;
  const next = feedback.steps.length > 0 ? `harness ${command}` : undefined;
  return {
    json: { phase, ...feedback, next },
    text: (colors) => renderFeedback(feedback, dryRun, colors, next),
  };
}
