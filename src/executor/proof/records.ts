import { join } from 'node:path';
import type { Evidence } from '../../journal/evidence.ts';
import { portableText } from '../../journal/portable.ts';
import type { CheckResult } from '../../journal/verification.ts';
import { handoffPath, stepRecordPath } from '../../plan/layout.ts';
import { describeTests } from '../../plan/prose.ts';
import { formatDuration } from '../../system/clock.ts';
import { decodeText, encodeText } from '../../system/encoding.ts';
import { readIfExists, writeAtomically } from '../../system/files.ts';
import { markdownCode, markdownText } from '../../system/markdown.ts';
import { renderTemplate } from '../../system/package-files.ts';
import { maskSecrets } from '../../system/secrets.ts';
import { oneLine } from '../../system/text.ts';

/** Appends the verification to the step record, and refreshes the marked block of a handoff that exists. */
export async function writeRecords(root: string, evidence: Evidence, summary: string): Promise<void> {
  const { phase, step, name, commit, verifiedAt, mode, tests, checks, warnings } = evidence;
  const values = { step, name, commit: commit.slice(0, 12), verifiedAt };
  const record = renderTemplate('records/verification.md', {
    ...values,
    checks: checks.map(checkRow).join('\n'),
    warnings: warnings.map((warning) => `\n- Warning: ${markdownText(portableText(warning, root))}`).join(''),
  });
  await editText(join(root, stepRecordPath(phase, step)), (text) =>
    withBlock(text.trim() ? text : `# Step ${step}: ${name}\n`, 'verification', record),
  );
  const lastVerified = renderTemplate('records/last-verified.md', {
    ...values,
    result: mode === 'docs-only' ? 'documents only' : describeTests(tests),
    summary: markdownText(oneLine(summary, 1000)),
  });
  await editText(join(root, handoffPath(phase)), (text) =>
    text.trim() ? withBlock(text, 'last-verified', lastVerified) : text,
  );
}

/** Agents paste command output into their records, and Harness is about to commit them. */
export async function maskRecords(root: string, phase: string, step: number): Promise<void> {
  for (const path of [handoffPath(phase), stepRecordPath(phase, step)])
    await editText(join(root, path), maskSecrets);
}

/** Replaces the marked block, or appends one. So it can be repeated, and a forged block does not last. */
export function withBlock(text: string, name: string, content: string): string {
  const [start, end] = [`<!-- harness:${name} -->`, `<!-- /harness:${name} -->`];
  const whole = new RegExp(`${start}(?:(?!${start})[^])*?${end}\\n*`, 'g');
  const rest = text.replace(whole, '').replaceAll(start, '').replaceAll(end, '');
  return `${rest.trimEnd()}\n\n${start}\n${content.trim()}\n${end}\n`.trimStart();
}

function checkRow({ id, ok, command, tests, durationMs }: CheckResult): string {
  const result = tests ? describeTests(tests) : ok ? 'passed' : 'failed';
  return `| ${markdownText(id)} | ${command ? markdownCode(command) : ''} | ${result} | ${formatDuration(durationMs)} |`;
}

/** Keeps the file's encoding and line ends. */
export async function editText(path: string, edit: (text: string) => string): Promise<void> {
  const bytes = (await readIfExists(path)) ?? Buffer.alloc(0);
  const decoded = decodeText(bytes);
  // In a legacy code page, every byte that is there passes through unchanged.
  const text = decoded.ok ? decoded.text : bytes.toString('latin1');
  const before = text.replaceAll('\r\n', '\n');
  const after = edit(before);
  if (after === before) return;
  const ended = text.includes('\r\n') ? after.replaceAll('\n', '\r\n') : after;
  await writeAtomically(
    path,
    decoded.ok
      ? encodeText(ended, decoded.encoding)
      : Buffer.from(ended.replace(/[^\0-\xFF]/gu, '?'), 'latin1'),
  );
}
