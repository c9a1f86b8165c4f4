import type { ProjectRecord } from '../dotnet/records.ts';
import { recordsToRun } from '../dotnet/run-tests.ts';
import type { Inspection } from '../inspection.ts';
import { type LedgerTest, nameOf } from '../integrity/ledger.ts';
import type { BuildCopy, InstrumentedBuild } from '../mutation/instrumented-copy.ts';
import { Suite } from '../mutation/suite.ts';
import { ordinaryHost, serverHost, type TestHost } from '../mutation/test-hosts.ts';
import type { Mutant } from './judge.ts';

export type BuiltMutant = Omit<Mutant, 'result'> & { id: number };

export interface Started {
  outcome: 'passed' | 'failed' | 'unknown';
  reached: BuiltMutant[];
  /** `afresh` takes a new process, where nothing that an earlier run cached can hide the mutant. */
  catches(mutant: BuiltMutant, afresh?: boolean): Promise<boolean>;
}

/** One instrumented build of the scratch copy, in which any tests can be run against its mutants. */
export class TestBuild {
  readonly mutants: BuiltMutant[];
  private readonly hosts = new Map<string, TestHost[]>();
  private readonly ranMutants = new Set<TestHost>();

  constructor(
    private readonly inspection: Inspection,
    private readonly copy: BuildCopy,
    private readonly built: InstrumentedBuild,
    private readonly deadline: number,
  ) {
    const seen = new Map<string, number>();
    const ranInBuild = built.switches.read().reached;
    const members = built.files.flatMap(({ file, members: own }) =>
      own.map((member) => ({ ...member, file })),
    );
    // A member that was pulled out of another has that one's old name too, so it is numbered after it.
    members.sort((a, b) => Number(a.origin === 'moved') - Number(b.origin === 'moved'));
    this.mutants = members.flatMap(({ file, name, was = name, origin, switches }) =>
      switches.flatMap(({ id, kind, line, change = '' }) => {
        if (kind === 'entry' || ranInBuild.has(id)) return [];
        // A limit that went from 50 to 75 is still the same limit.
        const twins = `${was} ${kind === 'body' ? change : change.replace(/\d+/g, '')}`;
        seen.set(twins, (seen.get(twins) ?? 0) + 1);
        const key = `${twins} ${seen.get(twins)}`;
        return [{ id, key, member: name, isUnchanged: origin === 'unchanged', kind, file, line, change }];
      }),
    );
  }

  /** Runs tests of one project with no mutant on. */
  async start(project: string, tests: readonly LedgerTest[]): Promise<Started> {
    const { switches } = this.built;
    const own = tests.map(nameOf);
    for (const host of await this.hostsOf(project)) {
      const suite = new Suite(host, switches, { own, others: [] }, () => this.deadline - performance.now());
      // A mutant may have left a wrong value in the process, with which a test fails or passes through other code.
      if (this.ranMutants.delete(host)) await host.close();
      // So may an earlier test.
      const failure = (await suite.cover()) && (await suite.close().then(() => suite.cover()));
      const hasFailed = failure?.ending === 'timeout' || failure?.failed.some((name) => own.includes(name));
      if (failure && !hasFailed) continue;
      const { reached } = switches.read();
      return {
        outcome: failure ? 'failed' : 'passed',
        reached: this.mutants.filter(({ id }) => reached.has(id)),
        catches: async ({ id, kind }, afresh) => {
          if (failure || !reached.has(id)) return false;
          if (kind === 'line') return true;
          this.ranMutants.add(host);
          return (await (afresh ? suite.tryAfresh(id) : suite.tryMutant(id))) === 'caught';
        },
      };
    }
    return { outcome: 'unknown', reached: [], catches: () => Promise.resolve(false) };
  }

  /** Its processes hold the files that the next build writes. */
  async close(): Promise<void> {
    await Promise.all([...this.hosts.values()].flat().map((host) => host.close()));
  }

  private async hostsOf(project: string): Promise<TestHost[]> {
    const { context } = this.copy;
    const record = newest(
      recordsToRun(
        this.built.records.filter((one) => one.project === project),
        context.config,
      ),
    );
    if (record && !this.hosts.has(project)) {
      const runs = await this.inspection.workspace.testRuns();
      const known = runs.flatMap((run) => (run.record.project === project ? run.verdict.results : []));
      const server = await serverHost(context, record, known);
      this.hosts.set(project, [...(server ? [server] : []), ordinaryHost(context, record)]);
    }
    return this.hosts.get(project) ?? [];
  }
}

function newest(records: readonly ProjectRecord[]): ProjectRecord | undefined {
  const major = ({ framework }: ProjectRecord): number => Number(/^net(\d+)\./.exec(framework)?.[1] ?? 0);
  return records.toSorted((a, b) => major(b) - major(a))[0];
}
