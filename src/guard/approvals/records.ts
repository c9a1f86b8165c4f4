import { mkdirSync, readFileSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, orElse } from '../../system/errors.ts';
import { retryWhileLockedSync } from '../../system/file-locks.ts';
import { namesIn } from '../../system/files.ts';
import { formatJson, parseJson } from '../../system/json.ts';

// One file for each record, so that hooks that run side by side need no lock. It is all synchronous and free
// of libraries, because the hook uses it.

interface Versioned {
  version: 1;
}

/** `texts` are the keys that must hold strings. */
export function parseRecord<T extends Versioned>(json: string, texts: readonly (keyof T)[]): T | undefined {
  const record = parseJson(json) as T | null | undefined;
  return record?.version === 1 && texts.every((key) => typeof record[key] === 'string') ? record : undefined;
}

/** A record that cannot be read is left out, and so grants nothing. */
export function readRecords<T extends Versioned & { id: string }>(
  folder: string,
  texts: readonly (keyof T)[],
): T[] {
  return namesIn(folder).flatMap((name) => {
    const json = orElse(() => readFileSync(join(folder, name), 'utf8'), '');
    const record = parseRecord<T>(json, texts);
    return record && name === `${record.id}.json` ? [record] : [];
  });
}

/** In place, since Windows may refuse a rename for a while. Until it is whole, readers leave it out. */
export function writeRecord(folder: string, record: Versioned & { id: string }): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${record.id}.json`), formatJson(record));
}

/** Removes a record first, then the files that belong to it. */
export function removeRecord(folder: string, id: string): void {
  const rest = namesIn(folder).filter((name) => name.startsWith(`${id}.`));
  for (const name of [`${id}.json`, ...rest]) {
    try {
      retryWhileLockedSync(() => unlinkSync(join(folder, name)));
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
  }
}
