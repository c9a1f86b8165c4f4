import { isUtf8 } from 'node:buffer';
import { orElse } from './errors.ts';

export interface TextEncoding {
  charset: 'utf-8' | 'utf-16le' | 'utf-16be';
  bom: boolean;
}

export type Decoded =
  | { ok: true; text: string; encoding: TextEncoding }
  | { ok: false; reason: 'binary' | 'legacy-code-page' };

/** Reads text as editors and PowerShell save it: UTF-8 or UTF-16, with or without a BOM. */
export function decodeText(bytes: Uint8Array): Decoded {
  const encoding = detectEncoding(bytes);
  const text = encoding.charset === 'utf-8' ? decodeUtf8(bytes, encoding) : decodeUtf16(bytes, encoding);
  if (text === undefined) return { ok: false, reason: bytes.includes(0) ? 'binary' : 'legacy-code-page' };
  return text.includes('\0') ? { ok: false, reason: 'binary' } : { ok: true, text, encoding };
}

/** For text that is only searched or shown: bytes that cannot be read become U+FFFD. */
export function decodeLeniently(bytes: Uint8Array): string {
  return new TextDecoder(detectEncoding(bytes).charset).decode(bytes);
}

export function encodeText(text: string, { charset, bom }: TextEncoding): Buffer {
  const marked = bom ? `\uFEFF${text}` : text;
  if (charset === 'utf-8') return Buffer.from(marked, 'utf8');
  const bytes = Buffer.from(marked, 'utf16le');
  return charset === 'utf-16be' ? bytes.swap16() : bytes;
}

/** On a large file, a strict TextDecoder takes twice the time and far more memory. */
function decodeUtf8(bytes: Uint8Array, { bom }: TextEncoding): string | undefined {
  if (!isUtf8(bytes)) return undefined;
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('utf8', bom ? 3 : 0);
}

function decodeUtf16(bytes: Uint8Array, { charset }: TextEncoding): string | undefined {
  return orElse(() => new TextDecoder(charset, { fatal: true }).decode(bytes), undefined);
}

export function detectEncoding([a, b, c, d]: Uint8Array): TextEncoding {
  if (a === 0xef && b === 0xbb && c === 0xbf) return { charset: 'utf-8', bom: true };
  if (a === 0xff && b === 0xfe) return { charset: 'utf-16le', bom: true };
  if (a === 0xfe && b === 0xff) return { charset: 'utf-16be', bom: true };
  // With no BOM, UTF-16 shows in the zero half of two leading ASCII characters.
  if (a && b === 0 && c && d === 0) return { charset: 'utf-16le', bom: false };
  if (a === 0 && b && c === 0 && d) return { charset: 'utf-16be', bom: false };
  return { charset: 'utf-8', bom: false };
}
