import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { tokensSchema } from '../../journal/call.ts';
import { type Evidence, EVIDENCE_VERSION } from '../../journal/evidence.ts';
import { decodeLeniently } from '../../system/encoding.ts';
import { errorCode } from '../../system/errors.ts';
import { jsonHash } from '../trailers.ts';

export type EvidenceFile =
  | { kind: 'read'; path: string; hash: string; evidence: Evidence }
  | { kind: 'missing' | 'unreadable' | 'newer'; path: string };

const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);
const tests = z.object({ passed: z.number(), failed: z.number(), skipped: z.number() });
const findings = z.array(z.object({ severity: z.string(), message: z.string() }));

// What every reader relies on. The hash vouches for the rest.
const essentials = z.object({
  version: z.literal(EVIDENCE_VERSION),
  phase: z.string(),
  step: z.number(),
  base: objectId,
  commit: objectId,
  tree: objectId,
  checks: z.array(z.object({ id: z.string(), ok: z.boolean(), findings })),
  tests,
  testsAdded: z.array(z.string()),
  allowances: z.array(z.object({ kind: z.string(), subject: z.string(), reason: z.string() })),
  warnings: z.array(z.string()),
  attempts: z.array(z.object({ outcome: z.string() })),
  tokens: tokensSchema,
});
const newer = z.object({ version: z.number().gt(EVIDENCE_VERSION) });

/** Synchronous, which is several times faster for thousands of small files. */
export function readEvidenceFile(root: string, path: string): EvidenceFile {
  let value: unknown;
  try {
    value = JSON.parse(decodeLeniently(readFileSync(join(root, path))));
  } catch (error) {
    return { kind: errorCode(error) === 'ENOENT' ? 'missing' : 'unreadable', path };
  }
  if (!essentials.safeParse(value).success)
    return { kind: newer.safeParse(value).success ? 'newer' : 'unreadable', path };
  return { kind: 'read', path, hash: jsonHash(value), evidence: value as Evidence };
}
