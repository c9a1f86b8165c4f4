import type { Config } from '../../../config/schema.ts';
import { HarnessError } from '../../../system/errors.ts';
import type { Git } from '../../../system/git/git.ts';
import { listAll } from '../../../system/text.ts';
import { missingRuntimes } from '../../../verify/dotnet/runtimes.ts';
import { searchBuildFiles } from '../../build-files.ts';
import { findRuntimes, type Runtimes } from '../../runtimes.ts';
import { needs, ok, type ProbeAnswer, type ProbeContext, usableDotnet, warning } from '../probe.ts';

/** A newer SDK builds net8.0, but the tests start only on the 8.0 runtime. */
export async function runtimeProbe({ git, config, folder }: ProbeContext): Promise<ProbeAnswer> {
  const program = usableDotnet();
  if (!program) return needs('dotnet');
  const tested = git && config && (await withTestedFrameworks(git, config));
  return judgeRuntimes(await findRuntimes(program, folder, git), tested);
}

/** Leaves only the frameworks that the test projects name, if each of them names its own. */
async function withTestedFrameworks(git: Git, config: Config): Promise<Config> {
  const pattern = '<TargetFrameworks?[ >][^$]*$';
  const lines = await Promise.all(config.testProjects.map((path) => searchBuildFiles(git, pattern, [path])));
  const frameworks = config.frameworks.filter((name) => lines.some((line) => line.includes(name)));
  return frameworks.length > 0 && !lines.includes('') ? { ...config, frameworks } : config;
}

export function judgeRuntimes({ installed, rollForward }: Runtimes, config: Config | undefined): ProbeAnswer {
  const frameworks = config?.testFrameworks ?? config?.frameworks ?? ['net8.0'];
  const missing = missingRuntimes(frameworks, installed, rollForward);
  if (missing.length === 0) return ok(`.NET ${installed.join(', ')}`);
  const lack = `the .NET ${listAll(missing.map(String), 'and')} runtime. Installed: ${installed.join(', ') || 'none'}.`;
  const install = `Install it (winget install Microsoft.DotNet.SDK.${missing[0]}, or https://dot.net/download)`;
  // A library often targets frameworks that its tests do not.
  const hasAnother = missing.length < missingRuntimes(frameworks, [], false).length;
  if (hasAnother && !config?.testFrameworks) {
    const remedy = `${install}, or name the frameworks to test in "testFrameworks" in the config.`;
    return warning(`Tests may need ${lack}`, remedy);
  }
  throw new HarnessError('environment', `Tests need ${lack}`, `${install}.`);
}
