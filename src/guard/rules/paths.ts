import type { PathEffect } from '../effects/effect.ts';
import type { RuleMatch } from '../ruling.ts';
import { ruleOnChange } from './changes.ts';
import { ruleOnHost } from './hosts.ts';
import { type Context, matchOf } from './match.ts';
import { isSecret, locate } from './target.ts';

const DEVICE = /^(\/dev\/(null|std(in|out|err)|tty|fd\/\d+|zero|u?random)|nul:?|con)$/i;
const NETWORK_PATH = /^\/dev\/(?:tcp|udp)\/([^/]+)|^\\\\([\w.-]{2,})\\/i;

/** The rules on reading, writing, deleting and staging one path. */
export function ruleOnPath(effect: PathEffect, context: Context): RuleMatch[] {
  const { policy, disk } = context;
  if (DEVICE.test(effect.path)) return [];
  const [, socket, share] = (effect.kind === 'mention' ? null : NETWORK_PATH.exec(effect.path)) ?? [];
  const egress = ruleOnHost((socket ?? share ?? '').toLowerCase(), policy);
  if (socket) return egress;
  const target = locate(effect, effect.cwd ?? context.cwd, policy.places, disk);
  const { kind } = effect;
  if (kind === 'write' || kind === 'delete' || kind === 'delete-tree') {
    return [...egress, ...ruleOnChange(effect, target, context)];
  }
  if (!isSecret(target, policy) || (kind === 'mention' && !disk.isFile(target.path))) return egress;
  if (kind === 'stage') return [matchOf(policy, 'stage-secret', `${target.shown} is a secret file`)];
  return [
    ...egress,
    matchOf(policy, 'floor/secret-read', `${target.shown} holds secrets`, {
      kind: 'read',
      value: target.path,
    }),
  ];
}
