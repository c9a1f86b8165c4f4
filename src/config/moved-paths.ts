import type { Config } from './schema.ts';

/**
 * `config`, with the paths of `other` for a solution or a test project that is gone. The checks still find a
 * test or a source file that was lost in the move.
 */
export function followMoves(config: Config, other: Config, isGone: (path: string) => boolean): Config {
  const target = isGone(config.target) ? other.target : config.target;
  const staying = config.testProjects.filter((path) => !isGone(path));
  return { ...config, target, testProjects: [...new Set([...staying, ...other.testProjects])] };
}
