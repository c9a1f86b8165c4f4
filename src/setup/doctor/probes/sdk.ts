import type { Config } from '../../../config/schema.ts';
import { GLOBAL_JSON } from '../../../plan/layout.ts';
import { HarnessError } from '../../../system/errors.ts';
import { loadGlobalJson, selectSdk } from '../../../verify/dotnet/sdk.ts';
import { outOfSupport, RECOMMENDED } from '../../support.ts';
import { needs, ok, type ProbeAnswer, type ProbeContext, warning } from '../probe.ts';

export async function sdkProbe({ git, config, folder }: ProbeContext): Promise<ProbeAnswer> {
  const root = git?.root ?? folder;
  const file = await loadGlobalJson(root);
  if (file && !file.ok) {
    const message = `${GLOBAL_JSON}:${file.line}: dotnet ignores this file, because ${file.problem}.`;
    throw new HarnessError('usage', message, file.fix);
  }
  const sdk = await selectSdk(root);
  if (!sdk.ok) throw new HarnessError('environment', sdk.fault.message, sdk.fault.remedy);
  const tooNew = config ? frameworksBeyond(sdk.version, config) : [];
  if (tooNew.length > 0) {
    const remedy = `Install a newer SDK (https://dot.net/download), and let ${GLOBAL_JSON} select it.`;
    return warning(
      `.NET SDK ${sdk.version} cannot build ${tooNew.join(' or ')}, which the config lists.`,
      remedy,
    );
  }
  if (file) return ok(`.NET SDK ${sdk.version}, selected by ${GLOBAL_JSON}`);
  const message = `.NET SDK ${sdk.version}. With no ${GLOBAL_JSON}, each machine uses its newest.`;
  return warning(message, 'Run `harness init` to write one.');
}

export async function supportProbe({ config }: ProbeContext): Promise<ProbeAnswer> {
  if (!config) return needs('a valid config');
  const ended = outOfSupport([
    ...new Set([...config.frameworks, ...config.exceptions.flatMap(({ frameworks = [] }) => frameworks)]),
  ]);
  if (ended.length === 0) return ok('No target framework is out of support');
  const remedy = `Harness works with it all the same. To move on, put ${RECOMMENDED.framework} in the projects and under "frameworks" in the config.`;
  return warning(`Out of support, and no longer given security fixes: ${ended.join(', ')}.`, remedy);
}

/** An SDK builds no framework that is newer than itself. */
export function frameworksBeyond(sdk: string, { frameworks, exceptions }: Config): string[] {
  const built = exceptions.filter(({ build }) => build !== false);
  const names = new Set([...frameworks, ...built.flatMap((exception) => exception.frameworks ?? [])]);
  return [...names].filter((name) => Number(/^net(\d+)\./i.exec(name)?.[1]) > Number.parseInt(sdk, 10));
}
