import { inspectJsonFile, type JsonDocument, type JsonPath, valueAt } from '../config/json-document.ts';
import { HarnessError } from '../system/errors.ts';
import { phaseIndexPath } from './layout.ts';
import { foldName, phaseNameOf } from './phase-name.ts';
import { inspectTopIndex } from './top-index.ts';

/**
 * The phases that must be completed before a phase, from `depends_on` in either index. It reads each index
 * once, when it is asked for. One that is broken names no dependency.
 */
export function dependencyReader(root: string): (phase: string) => string[] {
  const top = inspectTopIndex(root).value;
  const known = new Map<string, string[]>();
  return (phase) => {
    const position = top?.entries.findIndex(({ name = '' }) => foldName(name) === foldName(phase)) ?? -1;
    const names = known.get(phase) ?? [
      ...dependenciesAt(top?.document, ['phases', position]),
      ...dependenciesAt(inspectJsonFile(root, phaseIndexPath(phase)).value, []),
    ];
    known.set(phase, names);
    return [...new Set(names)];
  };
}

/** The names under the `depends_on` of one object: a list, or a single name. */
export function dependenciesAt(document: JsonDocument | undefined, entry: JsonPath): string[] {
  return [valueAt(document?.value, [...entry, 'depends_on'])]
    .flat()
    .filter((name) => typeof name === 'string')
    .map(phaseNameOf);
}

/** The way from `start` back to itself, if there is one. */
export function findCycle<Key>(start: Key, dependenciesOf: (key: Key) => readonly Key[]): Key[] | undefined {
  const cameFrom = new Map<Key, Key>();
  const queue = [start];
  for (const key of queue) {
    for (const dependency of dependenciesOf(key).filter((other) => !cameFrom.has(other))) {
      cameFrom.set(dependency, key);
      queue.push(dependency);
    }
  }
  if (!cameFrom.has(start)) return undefined;
  const cycle = [start];
  do cycle.unshift(cameFrom.get(cycle[0] ?? start) ?? start);
  while (cycle[0] !== start);
  return cycle;
}

/** The given order, changed only as far as it takes to put each phase after those that it depends on. */
export function inDependencyOrder(dependencies: ReadonlyMap<string, readonly string[]>): string[] {
  const ordered = new Set<string>();
  const visit = (phase: string, path: readonly string[]): void => {
    if (ordered.has(phase) || !dependencies.has(phase)) return;
    if (path.includes(phase)) {
      const cycle = [...path.slice(path.indexOf(phase)), phase].join(' → ');
      throw new HarnessError(
        'usage',
        `These phases depend on each other: ${cycle}`,
        'Correct their "depends_on".',
      );
    }
    for (const dependency of dependencies.get(phase) ?? []) visit(dependency, [...path, phase]);
    ordered.add(phase);
  };
  for (const phase of dependencies.keys()) visit(phase, []);
  return [...ordered];
}
