import { stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { CONFIG_FILE, type Config } from '../../config/schema.ts';
import { isBookkeeping } from '../../plan/layout.ts';
import { listIfExists, readIfExists, remove, unlessMissing, writeAtomically } from '../../system/files.ts';
import type { Git } from '../../system/git/git.ts';
import { sha256 } from '../../system/hash.ts';
import { platform } from '../../system/platform.ts';
import { documentMatcher } from '../documents.ts';
import type { TreeFiles } from '../tree-files.ts';
import type { TreeFacts } from './tree-facts.ts';

// Part of each file's name, so that another version of Harness never reads it.
const VERSION = 5;
const TREES_KEPT = 20;

/** The same for two trees that differ only in the plan, the records and documents. */
export function fingerprint(files: Pick<TreeFiles, 'ids'>, config: Config): string {
  const { target, configuration, exceptions, runSettings, testFilter, testFrameworks } = config;
  const isDocument = documentMatcher(config.docsPaths);
  const code = [...files.ids].filter(
    ([path]) => !isBookkeeping(path) && !isPlan(path) && path !== CONFIG_FILE && !isDocument(path),
  );
  const settings = [platform, target, configuration, exceptions, runSettings, testFilter, testFrameworks];
  return sha256(JSON.stringify([settings, code])).slice(0, 32);
}

/** The facts of recent trees, in Harness's state folder. Losing them costs one baseline run. */
export class FactsStore {
  private readonly folder: string;

  constructor(git: Git) {
    this.folder = join(git.stateDir, 'ledger');
  }

  async load(key: string): Promise<TreeFacts | undefined> {
    const bytes = await readIfExists(this.fileOf(key));
    const [, checksum, json = ''] = /^(\w+)\n(.*)$/s.exec(bytes?.toString() ?? '') ?? [];
    if (checksum !== sha256(json)) return undefined;
    // The base of a long-lived branch is read again and again, and should be the last to go.
    await utimes(this.fileOf(key), new Date(), new Date()).catch(() => undefined);
    return JSON.parse(json) as TreeFacts;
  }

  async save(key: string, facts: TreeFacts): Promise<void> {
    const json = JSON.stringify(facts);
    await writeAtomically(this.fileOf(key), `${sha256(json)}\n${json}`);
    const files = (await listIfExists(this.folder)).map((name) => join(this.folder, name));
    if (files.length <= TREES_KEPT) return;
    const dated = await Promise.all(
      files.map(async (file) => ({ file, usedAt: (await unlessMissing(stat(file)))?.mtimeMs ?? 0 })),
    );
    const oldest = dated.sort((a, b) => b.usedAt - a.usedAt).slice(TREES_KEPT);
    await Promise.all(oldest.map(({ file }) => remove(file)));
  }

  private fileOf(key: string): string {
    return join(this.folder, `${key}.v${VERSION}`);
  }
}

const isPlan = (path: string): boolean => /^phases\/.*\.(md|json)$/.test(path);
