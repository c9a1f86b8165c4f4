import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { repositoryPath } from '../../config/fields.ts';
import { isRecord, type JsonDocument, parseJsonDocument } from '../../config/json-document.ts';
import { loadConfig, parseConfig } from '../../config/load.ts';
import { followMoves } from '../../config/moved-paths.ts';
import { type Config, CONFIG_FILE } from '../../config/schema.ts';
import { exemptionSchema } from '../../config/verification-settings.ts';
import { HarnessError } from '../../system/errors.ts';

export interface ConfigRuling {
  /** The config from before the call, with the permitted edits. */
  bytes: Buffer;
  edits: string[];
  /** The call changed more than that. */
  overstepped: boolean;
}

const list = z.array(z.unknown()).catch([]);
const listsSchema = z.object({
  target: z.unknown(),
  testProjects: list,
  tdd: z.object({ exclude: list }).catch({ exclude: [] }),
});

/** The agent may add test projects and exact exemptions with a reason, and update a path that it moved or deleted. */
export function keepPermittedEdits(
  root: string,
  before: Buffer,
  after: Buffer | undefined,
  deletedFiles: readonly string[],
): ConfigRuling {
  const edited = after && readable(after);
  const lists = listsSchema.safeParse(edited?.value).data;
  if (!edited || !lists) return { bytes: before, edits: [], overstepped: true };

  const { target, testProjects, tdd } = parseConfig(before).config;
  const known = new Set([...testProjects, ...tdd.exclude.map(({ path }) => path)]);
  const isNew = (path: string): boolean => isExactPath(path) && !known.has(path) && Boolean(known.add(path));
  let document = parseJsonDocument(before, CONFIG_FILE);
  const edits: string[] = [];
  const moved = repositoryPath.safeParse(lists.target).data ?? target;
  if (isExactPath(moved) && isMissingIn(root, target) && !isMissingIn(root, moved)) {
    document = document.set(['target'], lists.target);
    edits.push(`The agent changed target from ${target}, which is gone, to ${moved}.`);
  }
  for (const entry of lists.testProjects) {
    const path = repositoryPath.safeParse(entry).data;
    if (!path || !/\.[a-z]+proj$/i.test(path) || !isNew(path)) continue;
    document = append(document, ['testProjects'], entry);
    edits.push(`The agent added ${path} to testProjects.`);
  }
  const listed = lists.testProjects.map((entry) => repositoryPath.safeParse(entry).data);
  for (const [position, path] of [...testProjects.entries()].reverse()) {
    if (listed.includes(path) || !deletedFiles.includes(path)) continue;
    document = document.set(['testProjects', position], undefined);
    edits.push(`The agent took ${path}, which is gone, out of testProjects.`);
  }
  for (const entry of lists.tdd.exclude) {
    const exemption = exemptionSchema.safeParse(entry).data;
    if (!exemption || !isNew(exemption.path)) continue;
    document = append(document, ['tdd', 'exclude'], exemption);
    edits.push(`The agent exempted ${exemption.path} from needing a test file: ${exemption.reason}`);
  }
  const [kept, written] = [document, edited].map(({ value }) => withSortedProjects(value));
  return { bytes: document.bytes, edits, overstepped: !isDeepStrictEqual(kept, written) };
}

/** The run's settings with the edits that an agent may make. Any other, made by a build say, waits for the next run. */
export async function currentConfig(root: string, config: Config): Promise<Config> {
  const onDisk = (await loadConfig(root)).config;
  const exempt = new Set(config.tdd.exclude.map(({ path }) => path));
  const exclude = [...config.tdd.exclude, ...onDisk.tdd.exclude.filter(({ path }) => !exempt.has(path))];
  return {
    ...followMoves(config, onDisk, (path) => isMissingIn(root, path)),
    tdd: { ...config.tdd, exclude },
  };
}

const isMissingIn = (root: string, path: string): boolean => !existsSync(join(root, path));

function withSortedProjects(config: unknown): unknown {
  return isRecord(config)
    ? { ...config, testProjects: list.parse(config.testProjects).map(String).sort() }
    : config;
}

function isExactPath(path: string): boolean {
  return !/[*?:]|^\/|^\.\.(\/|$)/.test(path);
}

/** Creates the list, and the objects above it, where they are missing or null. */
function append(document: JsonDocument, path: string[], entry: unknown): JsonDocument {
  let value = document.value;
  for (const [depth, key] of path.entries()) {
    value = z.record(z.string(), z.unknown()).safeParse(value).data?.[key];
    if (value !== undefined && value !== null) continue;
    const created = path.slice(depth + 1).reduceRight<unknown>((inner, name) => ({ [name]: inner }), [entry]);
    return document.set(path.slice(0, depth + 1), created);
  }
  return document.set([...path, list.parse(value).length], entry);
}

function readable(bytes: Buffer): JsonDocument | undefined {
  try {
    return parseJsonDocument(bytes, CONFIG_FILE);
  } catch (error) {
    if (error instanceof HarnessError) return undefined;
    throw error;
  }
}
