import { isRecord, type JsonDocument, valueAt } from '../../config/json-document.ts';
import { PERMISSION_KINDS } from '../../plan/permissions.ts';
import { DRAFT_KEY } from '../../state/approval.ts';
import { DRAFTED_STEP_KEYS, type StepEntry } from './files.ts';

type IndexEntry = Record<string, unknown>;

interface RevisedIndex {
  bytes: Buffer;
  /** What a person had added to a step that the revision no longer has. */
  warnings: string[];
}

/**
 * The earlier index with a revision's steps in it, and its approval gone. A step that keeps its name keeps the
 * keys that a person gave it, and its comments too if it keeps its place.
 */
export function revisedIndex(earlier: JsonDocument, drafted: readonly StepEntry[]): RevisedIndex {
  const old = recordsIn(valueAt(earlier.value, ['steps']));
  let index = earlier.set([DRAFT_KEY], { version: 1 });
  for (const [position, entry] of drafted.entries()) {
    const namesake = old.find(({ name }) => name === entry.name);
    const permissions = withAddedKeys(entry.permissions, namesake);
    const revised: IndexEntry = { ...entry, ...(permissions && { permissions }), ...addedKeys(namesake) };
    if (namesake && namesake === old[position]) {
      for (const key of DRAFTED_STEP_KEYS) index = index.set(['steps', position, key], revised[key]);
    } else {
      index = index.set(['steps', position], revised);
    }
  }
  for (let position = old.length - 1; position >= drafted.length; position--)
    index = index.set(['steps', position], undefined);

  const gone = old.filter((step) => !drafted.some(({ name }) => name === step.name));
  const warnings = gone.flatMap((step) => {
    const keys = Object.keys(addedKeys(step)).join(', ');
    return keys
      ? `The revision has no step ${String(step.name)}, so what you set there is gone: ${keys}.`
      : [];
  });
  return { bytes: index.bytes, warnings };
}

function addedKeys(step: IndexEntry = {}): IndexEntry {
  return Object.fromEntries(Object.entries(step).filter(([key]) => !DRAFTED_STEP_KEYS.includes(key)));
}

/** A permission that is still asked for keeps its `uses`. */
function withAddedKeys(
  permissions: IndexEntry[] | undefined,
  step: IndexEntry | undefined,
): IndexEntry[] | undefined {
  const old = recordsIn(step?.permissions);
  return permissions?.map((permission) => ({
    ...old.find((other) => PERMISSION_KINDS.every((kind) => other[kind] === permission[kind])),
    ...permission,
  }));
}

function recordsIn(value: unknown): IndexEntry[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}
