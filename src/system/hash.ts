import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { orElse } from './errors.ts';

export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

/** Null for a file that cannot be read. */
export function hashOfFile(path: string): string | null {
  return orElse(() => sha256(readFileSync(path)), null);
}
