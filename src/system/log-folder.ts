import { join } from 'node:path';
import { ensureFolder, listIfExists, remove } from './files.ts';

/** A new folder under `parent` for one command's prompts and logs. Only the newest `kept` stay. */
export async function newLogFolder(parent: string, kept = 20): Promise<string> {
  const old = (await listIfExists(parent)).sort().slice(0, 1 - kept);
  await Promise.all(old.map((name) => remove(join(parent, name)).catch(() => undefined)));
  return ensureFolder(join(parent, `${new Date().toISOString().replace(/\W/g, '')}-${process.pid}`));
}
