import type { Config } from '../../config/schema.ts';
import { readPhaseIndex } from '../../plan/phase-index.ts';
import type { Git } from '../../system/git/git.ts';
import { PLATFORM_SHELL } from '../../system/platform.ts';
import { buildPolicy, findPlaces } from '../build-policy.ts';
import { openDisk } from '../disk.ts';
import { withHome } from '../locations.ts';
import type { Call, Policy } from '../policy.ts';
import { classify } from '../rules/classify.ts';
import { ruleOnHost } from '../rules/hosts.ts';
import { type Ruling, strictest } from '../ruling.ts';
import type { Scope } from '../session-file.ts';
import { type PermissionTarget, scopeOf, targetOf } from './permissions.ts';

/** A permission of a step, as a person is asked about it. */
export interface Proposal extends PermissionTarget {
  scope: Scope;
  stepName: string;
  reason: string;
  uses: number;
  /** What the guard would do with no approval. An approval cannot lift `deny`. */
  ruling: Ruling;
}

/** The permissions of every step that is not completed. */
export async function proposeGrants(git: Git, config: Config, phase: string): Promise<Proposal[]> {
  const policy = buildPolicy({ places: findPlaces(git), config, role: 'implementer', phase });
  const proposals: Proposal[] = [];
  for (const step of (await readPhaseIndex(git.root, phase)).steps) {
    if (step.status === 'completed' || step.permissions.length === 0) continue;
    const scope = await scopeOf(git.root, phase, step);
    for (const permission of step.permissions) {
      const target = targetOf(permission);
      const { reason, uses = config.guard.grantUses } = permission;
      const ruling = ruleWithoutApproval(target, policy);
      proposals.push({ ...target, scope, stepName: step.name, reason, uses, ruling });
    }
  }
  return proposals;
}

function ruleWithoutApproval({ kind, value }: PermissionTarget, policy: Policy): Ruling {
  if (kind === 'host') return strictest(ruleOnHost(value.toLowerCase(), policy));
  const { root: cwd, home } = policy.places;
  const call: Call =
    kind === 'command'
      ? { tool: 'harness', cwd, command: value, shell: PLATFORM_SHELL }
      : { tool: 'harness', cwd, files: [{ access: kind, path: withHome(value, home) }] };
  return strictest(classify(call, policy, openDisk()));
}
