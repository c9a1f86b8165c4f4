import { isDeepStrictEqual } from 'node:util';
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { encodeText } from '../system/encoding.ts';
import { accepted, errorAt, type Inspected, type Place, type Position, positionsIn } from './diagnostics.ts';
import { editJson, type JsonPath } from './json-edit.ts';
import { readJson } from './json-syntax.ts';
import { inspectBytes, inspectText, type WrittenText } from './written-text.ts';

export type { JsonPath };

/** JSON as people save it: any Unicode encoding, comments and trailing commas. */
export function parseJsonDocument(bytes: Uint8Array, file: string): JsonDocument {
  return accepted(inspectJson(bytes, file), file);
}

export function inspectJson(bytes: Uint8Array, file: string): Inspected<JsonDocument> {
  const { value: source, diagnostics } = inspectText(bytes, file);
  if (!source) return { diagnostics };
  const { value, problems } = readJson(source.text);
  const document = new JsonDocument(file, source, value, new Set(problems.map(({ offset }) => offset)));
  return {
    value: value === undefined ? undefined : document,
    diagnostics: problems.map(({ offset, message, fix }) => errorAt(document.placeAt(offset), message, fix)),
  };
}

/** A missing file has no value and no diagnostics. */
export function inspectJsonFile(root: string, file: string): Inspected<JsonDocument> {
  const { value: bytes, diagnostics } = inspectBytes(root, file);
  return bytes ? inspectJson(bytes, file) : { diagnostics };
}

/** Undefined if the file is missing. */
export function readJsonDocument(root: string, file: string): JsonDocument | undefined {
  const inspected = inspectJsonFile(root, file);
  return isMissing(inspected) ? undefined : accepted(inspected, file);
}

export function isMissing({ value, diagnostics }: Inspected<unknown>): boolean {
  return value === undefined && diagnostics.length === 0;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(value: unknown, [key, ...rest]: JsonPath): unknown {
  if (key === undefined) return value;
  const isMember = typeof value === 'object' && value !== null && Object.hasOwn(value, key);
  return isMember ? valueAt(Reflect.get(value, key), rest) : undefined;
}

export class JsonDocument {
  // Most documents are only read, and have nothing wrong with them: these two are built on first use.
  #tree?: Node;
  #positions?: (offset: number) => Position;

  constructor(
    readonly file: string,
    private readonly source: WrittenText,
    readonly value: unknown,
    private readonly problemOffsets: ReadonlySet<number>,
  ) {}

  get bytes(): Buffer {
    return encodeText(this.source.text, this.source.encoding);
  }

  /** Where the value starts; for a value that is absent, its nearest container. */
  place(path: JsonPath): Place {
    return this.placeAt(this.nearestNode(path).offset);
  }

  placeOfKey(path: JsonPath): Place {
    const node = this.nearestNode(path);
    return this.placeAt((node.parent ?? node).offset);
  }

  /** True for text such as "docs\Guide.md", which was reported when it was read and whose value is a guess. */
  hasBrokenEscape(path: JsonPath): boolean {
    return this.problemOffsets.size > 0 && this.problemOffsets.has(this.nearestNode(path).offset);
  }

  placeAt(offset: number): Place {
    this.#positions ??= positionsIn(this.source.text);
    return { file: this.file, ...this.#positions(offset) };
  }

  /**
   * A new document in which only the lines that must change have changed. Undefined removes the value, an
   * index equal to the length appends, and missing containers are created.
   */
  set(path: JsonPath, value: unknown): JsonDocument {
    if (isDeepStrictEqual(valueAt(this.value, path), value)) return this;
    const text = editJson(this.source.text, this.tree(), path, value);
    return parseJsonDocument(encodeText(text, this.source.encoding), this.file);
  }

  private nearestNode(path: JsonPath): Node {
    return findNodeAtLocation(this.tree(), path) ?? this.nearestNode(path.slice(0, -1));
  }

  private tree(): Node {
    this.#tree ??= parseTree(this.source.text, [], { allowTrailingComma: true });
    if (!this.#tree) throw new Error(`${this.file} holds no JSON.`);
    return this.#tree;
  }
}
