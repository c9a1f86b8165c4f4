import { HarnessCommand } from '../cli/command.ts';
import { type ExecuteFlags, executeFlags } from '../cli/execute-flags.ts';
import { textArg } from '../cli/flags.ts';
import { HarnessError } from '../system/errors.ts';
import { Git } from '../system/git/git.ts';

export default class Execute extends HarnessCommand {
  static override summary = 'Run the steps of a phase, and commit each one that verification proves.';
  static override description =
    'Each step gets at most three calls. After a crash or an interruption, the same command carries on.';
  static override usage = ['execute PHASE... [FLAGS]', 'execute --all [FLAGS]'];
  static override examples = [
    'harness execute add-parser --dry-run --show-prompt',
    'harness execute add-parser',
    'harness execute add-parser --verify-only --summary "Rounded half to even"',
    'harness execute add-parser --workers 3 --keep-going',
    'harness execute --all --wait --max-minutes 480 --push',
    'harness execute add-parser add-export --jobs 2',
  ];
  static override strict = false;
  static override args = { phase: textArg({ description: 'A folder under phases/, or several.' }) };
  static override flags = executeFlags;

  async run(): Promise<void> {
    const { argv, flags } = await this.parse(Execute);
    const phases = checkedPhases(argv.map(String), flags);
    const git = await Git.open(process.cwd());
    // Each mode loads only what it needs: a dry run is meant to be instant.
    const report = flags['dry-run']
      ? (await import('../cli/dry-run.ts')).reportDryRun(git, phases[0] ?? '', flags['show-prompt'])
      : (await import('../cli/real-run.ts')).reportRun(git, phases, flags);
    this.report(flags, await report);
  }
}

function checkedPhases(phases: string[], flags: ExecuteFlags): string[] {
  if (flags.all && phases.length > 0)
    throw new HarnessError('usage', '--all takes no phase.', 'Leave out one or the other.');
  if (!flags.all && phases.length === 0) {
    throw new HarnessError(
      'usage',
      'Name the phase to run, or add --all.',
      '`harness status` lists the phases.',
    );
  }
  if (phases.length > 1 && (flags['dry-run'] || flags['verify-only'])) {
    throw new HarnessError(
      'usage',
      '--dry-run and --verify-only take one phase.',
      'Run the command once for each.',
    );
  }
  return phases;
}
