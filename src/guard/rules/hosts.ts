import type { Policy } from '../policy.ts';
import type { RuleMatch } from '../ruling.ts';
import { isKnown } from '../shell/values.ts';
import { matchOf } from './match.ts';

const LOOPBACK = /^(|([\w-]+\.)*localhost|127(\.\d{1,3}){3}|0\.0\.0\.0|\[?::1\]?)$/;
const PAYMENTS =
  /(^|\.)api[\w.-]*\.(stripe|paypal|braintreegateway|paddle)\.[a-z]+$|(^|\.)(adyen|adyenpayments|chargebee|squareup)\.[a-z]+$|^cloudbilling\./;

export function ruleOnHost(host: string, policy: Policy): RuleMatch[] {
  if (LOOPBACK.test(host)) return [];
  if (PAYMENTS.test(host))
    return [matchOf(policy, 'floor/billing', `${host} deals with payments or billing`)];
  if (!isKnown(host))
    return [
      { ...matchOf(policy, 'floor/egress', 'The host to reach is known only at run time'), isVague: true },
    ];
  if (policy.settings.allowedHosts.some((allowed) => coversHost(allowed, host))) return [];
  return [matchOf(policy, 'floor/egress', `${host} is not an allowed host`, { kind: 'host', value: host })];
}

export function coversHost(pattern: string, host: string): boolean {
  const wanted = pattern.toLowerCase();
  return wanted.startsWith('*.') ? host.endsWith(wanted.slice(1)) : host === wanted;
}
