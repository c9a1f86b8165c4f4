import { join } from 'node:path';
import { configOrDefaults } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { errorMessage } from '../system/errors.ts';
import { Git } from '../system/git/git.ts';
import type { Shell } from '../system/shell.ts';
import { buildPolicy, findPlaces, type Repository } from './build-policy.ts';
import { openDisk } from './disk.ts';
import { portablePath } from './locations.ts';
import type { AgentRole } from './policy.ts';
import { classify } from './rules/classify.ts';
import { FIXED_RULES, type Ruling, strictest } from './ruling.ts';

export interface CommandCheck {
  command: string;
  shell: Shell;
  cwd: string;
  role: AgentRole;
  phase?: string;
}

/** What the guard would do with a command that has no approval. It runs and records nothing. */
export async function checkCommand({ command, shell, cwd, role, phase }: CommandCheck): Promise<Ruling> {
  const git = await Git.openIfAny(cwd);
  const repository = git ?? plainFolder(cwd);
  let config: Config;
  try {
    config = configOrDefaults(repository.root);
  } catch (error) {
    return {
      decision: FIXED_RULES['input/config'],
      rule: 'input/config',
      reason: `The settings cannot be read. ${errorMessage(error)}`,
    };
  }
  const policy = buildPolicy({
    places: findPlaces(repository),
    config,
    role,
    phase,
    branch: await git?.branch(),
  });
  const disk = openDisk();
  return strictest(
    classify({ tool: 'harness', cwd: disk.realPath(portablePath(cwd)), command, shell }, policy, disk),
  );
}

function plainFolder(root: string): Repository {
  const gitDir = join(root, '.git');
  return { root, gitDir, commonDir: gitDir, stateDir: join(gitDir, 'harness') };
}
