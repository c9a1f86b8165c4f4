import { PERMISSION_KINDS, type Permission } from '../../plan/permissions.ts';
import type { Step } from '../../plan/phase-index.ts';
import { readStepFile } from '../../plan/step-file.ts';
import type { Git } from '../../system/git/git.ts';
import { sha256 } from '../../system/hash.ts';
import type { Scope } from '../session-file.ts';
import { normalizeCommand } from './call-identity.ts';
import { type Grant, liveGrants } from './grants.ts';

export interface PermissionTarget {
  kind: (typeof PERMISSION_KINDS)[number];
  value: string;
}

/** An approval holds for a step as the person read it. Its status, and its line ends, may change. */
export async function scopeOf(root: string, phase?: string, step?: Step): Promise<Scope> {
  if (phase === undefined || !step) return { phase };
  const { text } = await readStepFile(root, phase, step.step);
  const content = [step.name, text.replaceAll('\r\n', '\n').trim(), step.permissions];
  return { phase, step: step.step, stepHash: sha256(JSON.stringify(content)) };
}

/** The permissions of a step that no approval covers: never given, expired, used up, or given for other text. */
export async function missingGrants(
  git: Pick<Git, 'root' | 'stateDir'>,
  phase: string,
  step: Step,
): Promise<Permission[]> {
  if (step.permissions.length === 0) return [];
  const grants = liveGrants(git.stateDir, await scopeOf(git.root, phase, step));
  return step.permissions.filter((permission) => !grants.some((grant) => isFor(grant, targetOf(permission))));
}

/** What a permission names. */
export function targetOf(permission: Permission): PermissionTarget {
  const kind = PERMISSION_KINDS.find((candidate) => permission[candidate] !== undefined) ?? 'command';
  return { kind, value: normalizeCommand(permission[kind] ?? '') };
}

export function isFor(grant: Grant, { kind, value }: Pick<Grant, 'kind' | 'value'>): boolean {
  return grant.kind === kind && grant.value === value;
}
