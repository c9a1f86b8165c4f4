import { join, resolve } from 'node:path';
import { minutesToMs } from '../../system/clock.ts';
import { closureOf, type Graph, type Project } from '../dotnet/graph.ts';
import { isUnder } from '../dotnet/records.ts';
import type { Inspection } from '../inspection.ts';
import { productChanges } from '../integrity/judge-red.ts';
import type { LedgerTest } from '../integrity/ledger.ts';
import { instrument, type InstrumentedFile, type InstrumentOptions } from '../mutation/instrument.ts';
import {
  type BuildCopy,
  buildInstrumented,
  type InstrumentedBuild,
  sharedCopy,
} from '../mutation/instrumented-copy.ts';
import { isBuildSetting, isCSharp } from '../tree-files.ts';
import { isForDeletedMember } from './deleted-code.ts';
import { isDeleted, type Mutant, needsMutants, type OldTest, type StepTest } from './judge.ts';
import { type BuiltMutant, type Started, TestBuild } from './test-build.ts';

const MOST_FILES = 100;
const MOST_MUTANTS_A_TEST = 40;
const MOST_BUILDS = 5;
// A refusal must be certain, so a mutant that was missed is tried again in a new process.
const MOST_RESTARTS = 20;
const MOST_RESTARTS_A_TEST = 8;
const USING_DIRECTIVE = /^\s*(global )?using (static |\w+ = )?[\w.]+;/;

/**
 * Up to three builds of the scratch copy: the old tests with the step's code; those that no longer pass there,
 * with the base's code; and the step's tests with the step's code.
 */
export class Comparison {
  private readonly deadline: number;
  /** The base's test files, less what did not compile. */
  private readonly trimmed = new Map<string, string[]>();

  constructor(
    private readonly inspection: Inspection,
    private readonly tests: readonly OldTest[],
    private readonly stepTests: readonly StepTest[],
    private readonly deleted: ReadonlySet<string>,
  ) {
    this.deadline = performance.now() + minutesToMs(inspection.config.tdd.mutationMinutes);
  }

  /** Fills in what each old test does, and gives the mutants that the step's tests were tried on. */
  async run(): Promise<Mutant[]> {
    const { inspection } = this;
    const graph = await inspection.workspace.builtGraph();
    const hasStepTests = this.stepTests.length > 0;
    const runnable = this.tests.filter(({ before }) => graph.has(before.project));
    if (runnable.length === 0 || (!hasStepTests && this.deleted.size === 0)) return [];
    const options = {
      switchFile: join(inspection.workspace.context.scratch, 'switches'),
      mutate: true,
      wholeFiles: this.filesInReach(graph),
      failedBuilds: [],
    };
    const instrumented = hasStepTests ? await instrument(inspection, options) : [];
    const files = await this.runOldTests(runnable, options, instrumented);
    // To tell which of them tested a deleted option, those that stay are measured too.
    const shortened = runnable.filter((test) => test.lostParameters.length > 0 && !isDeleted(test));
    const measured = shortened.some(({ after }) => !after) ? shortened : [];
    const broken = runnable.filter(
      (test) => (needsMutants(test) || measured.includes(test)) && test.outcome !== 'passed',
    );
    if (hasStepTests && broken.length > 0) await this.mutateBase(broken, options, files);
    return runnable.some(({ caught }) => caught.size > 0) ? this.mutateWork(options, files) : [];
  }

  /** In a large product: the files that the step changed, then those that have the most of the old tests' calls. */
  private filesInReach(graph: Graph): string[] {
    const { codeChanges, workspace } = this.inspection;
    const calls = [...new Set(this.tests.flatMap(({ before }) => before.source?.calls ?? []))];
    const files = projectsOf(this.tests.map(({ before }) => before))
      .flatMap((path) => graph.get(path) ?? [])
      .flatMap((project) => closureOf(graph, project))
      .flatMap(({ role, sources, records }) =>
        role === 'product' ? sources.filter((file) => isCSharp(file) && !isIntermediate(file, records)) : [],
      );
    const score = (file: string): number => {
      if (codeChanges.some(({ path }) => path === file)) return calls.length + 1;
      const text = workspace.sources.text(file);
      return calls.filter((call) => text.includes(` ${call}(`)).length;
    };
    return [...new Set(files)]
      .map((file) => ({ file, score: score(file) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, MOST_FILES)
      .map(({ file }) => file);
  }

  private async runOldTests(
    tests: readonly OldTest[],
    options: InstrumentOptions,
    files: InstrumentedFile[],
  ): Promise<InstrumentedFile[]> {
    const { inspection } = this;
    const [graph, facts] = await Promise.all([inspection.workspace.builtGraph(), inspection.baseFacts()]);
    const product = new Set(productChanges(inspection.codeChanges, graph, facts.projects));
    const copy = await sharedCopy(inspection);
    await copy.revertToBase(
      this.changedPaths().filter((path) => !product.has(path) && !isBuildSetting(path)),
    );
    const projects = projectsOf(tests.map(({ before }) => before));
    let built = await buildInstrumented(inspection, copy, projects, options, files);
    const broken = new Set<LedgerTest>();
    for (let builds = 1; builds < MOST_BUILDS && (await this.takeOutErrors(copy, built, broken)); builds++) {
      if (tests.every(({ before }) => broken.has(before))) break;
      built = { ...built, ...(await copy.build(projects)) };
    }
    await this.using(copy, built, async (build) => {
      for (const test of tests) {
        const { before } = test;
        const run = broken.has(before) ? undefined : await build.start(before.project, [before]);
        test.outcome = run?.outcome ?? 'did-not-compile';
        test.reaches = keysOf(run?.reached ?? []);
        if (run?.outcome === 'passed' && needsMutants(test)) test.caught = await caughtBy(before, run, true);
      }
    });
    return built.files;
  }

  /** One old test that does not compile must not keep the others from running. False if nothing can be done. */
  private async takeOutErrors(
    copy: BuildCopy,
    { errors }: InstrumentedBuild,
    broken: Set<LedgerTest>,
  ): Promise<boolean> {
    const [{ projects, tests }, baseFiles] = await Promise.all([
      this.inspection.baseFacts(),
      this.inspection.baseFiles(),
    ]);
    const testCode = new Set(projects.flatMap(({ role, sources }) => (role === 'product' ? [] : sources)));
    const inTests = errors.filter(({ code = '', file = '' }) => /^CS\d/.test(code) && testCode.has(file));
    const texts = await baseFiles.texts([...new Set(inTests.map(({ file = '' }) => file))]);
    const holds = ({ source }: LedgerTest, line = 0): boolean =>
      !!source && source.span[0] <= line && line <= source.span[1];
    for (const test of this.tests) {
      const own = inTests.filter(
        ({ file, line }) => file === test.before.source?.file && holds(test.before, line),
      );
      test.usesDeletedCode ||= own.some((error) => isForDeletedMember(error, this.deleted));
    }
    for (const [file, text] of texts) {
      const code = this.trimmed.get(file) ?? text.split('\n');
      const declared = tests.filter(({ source }) => source?.file === file);
      const lines = inTests.filter((one) => one.file === file).map(({ line = 0 }) => line);
      // The `using` of a namespace that is gone says nothing about which tests needed it.
      const usings = lines.filter((line) => USING_DIRECTIVE.test(code[line - 1] ?? ''));
      const isLocal = lines.every(
        (line) => usings.includes(line) || declared.some((test) => holds(test, line)),
      );
      for (const test of declared) if (!isLocal || lines.some((line) => holds(test, line))) broken.add(test);
      const gone = declared.filter((test) => broken.has(test));
      const isGone = (line: number): boolean =>
        usings.includes(line) || gone.some((test) => holds(test, line));
      const kept = isLocal ? code.map((one, index) => (isGone(index + 1) ? '' : one)) : [];
      this.trimmed.set(file, kept);
      await copy.overlay([[file, kept.join('\n')]]);
    }
    return texts.size > 0;
  }

  private async mutateBase(
    tests: readonly OldTest[],
    shared: InstrumentOptions,
    files: readonly InstrumentedFile[],
  ): Promise<void> {
    const { inspection } = this;
    const copy = await sharedCopy(inspection);
    await copy.revertToBase(this.changedPaths());
    const gone = inspection.codeChanges.filter(({ kind, path }) => kind === 'deleted' && isCSharp(path));
    const wanted = [
      ...files.flatMap(({ file, text }) => (text ? file : [])),
      ...gone.map(({ path }) => path),
    ];
    const texts = await (await inspection.baseFiles()).texts(wanted);
    const base = { root: copy.context.root, graph: await baseGraph(inspection), texts };
    const options = { ...shared, wholeFiles: [...texts.keys()], base };
    const projects = projectsOf(tests.map(({ before }) => before));
    const instrumented = await instrument(inspection, options);
    const built = await buildInstrumented(inspection, copy, projects, options, instrumented);
    await this.using(copy, built, async (build) => {
      for (const test of tests) {
        const run = await build.start(test.before.project, [test.before]);
        if (run.outcome === 'passed') test.caught = await caughtBy(test.before, run, false);
        else test.outcome = 'unknown';
      }
    });
  }

  private async mutateWork(options: InstrumentOptions, files: InstrumentedFile[]): Promise<Mutant[]> {
    const copy = await sharedCopy(this.inspection);
    const tests = this.stepTests.map(({ after }) => after);
    const built = await buildInstrumented(this.inspection, copy, projectsOf(tests), options, files);
    return this.using(copy, built, async (build) => {
      const runs: Started[] = [];
      for (const path of projectsOf(tests)) {
        const own = tests.filter(({ project }) => project === path);
        runs.push(await build.start(path, own));
      }
      // They pass in the work tree, so here they need something that the copy lacks.
      if (runs.some(({ outcome }) => outcome !== 'passed')) return [];
      const results = new Map<BuiltMutant, Mutant>();
      const attempt = async (mutant: BuiltMutant, afresh = false): Promise<void> => {
        const isReached = runs.some(({ reached }) => reached.includes(mutant));
        let result: Mutant['result'] = isReached ? 'missed' : 'not-reached';
        for (const run of runs)
          if (result === 'missed' && (await run.catches(mutant, afresh))) result = 'caught';
        results.set(mutant, { ...mutant, result });
      };
      for (const mutant of build.mutants)
        if (this.tests.some(({ caught }) => caught.has(mutant.key))) await attempt(mutant);
      const missed = [...results].filter(([, { result }]) => result === 'missed');
      for (const [mutant] of missed.slice(0, MOST_RESTARTS)) await attempt(mutant, true);
      // What a test with a new expectation misses, it may make up for in the same member.
      const doubtful = new Set(
        [...results.values()].filter(({ result }) => result !== 'caught').map(({ member }) => member),
      );
      for (const mutant of build.mutants)
        if (doubtful.has(mutant.member) && !results.has(mutant)) await attempt(mutant);
      // Last, since a comparison that runs out of time must excuse nothing.
      const keys = keysOf(build.mutants);
      for (const test of this.tests) test.gone = new Set([...test.caught].filter((key) => !keys.has(key)));
      return [...results.values()];
    });
  }

  private changedPaths(): string[] {
    return this.inspection.codeChanges.map(({ path }) => path).filter((path) => !/\.sln[xf]?$/i.test(path));
  }

  private async using<T>(
    copy: BuildCopy,
    built: InstrumentedBuild,
    use: (build: TestBuild) => Promise<T>,
  ): Promise<T> {
    const build = new TestBuild(this.inspection, copy, built, this.deadline);
    return use(build).finally(() => build.close());
  }
}

/** The members that the test calls itself go first. In those, the lines that it runs can count too. */
async function caughtBy({ source }: LedgerTest, run: Started, withLines: boolean): Promise<Set<string>> {
  const isCalled = ({ member }: BuiltMutant): boolean =>
    !!source?.calls.includes(member.split('.').at(-1) ?? '');
  const caught = run.reached.filter((one) => withLines && one.kind === 'line' && isCalled(one));
  const mutants = run.reached
    .filter(({ kind }) => kind !== 'line')
    .sort((a, b) => Number(isCalled(b)) - Number(isCalled(a)));
  for (const mutant of mutants.slice(0, MOST_MUTANTS_A_TEST))
    if (await run.catches(mutant)) caught.push(mutant);
  // What the test's first run left behind, such as an environment variable, hides every mutant from the later ones.
  if (caught.every(({ kind }) => kind === 'line'))
    for (const mutant of mutants.slice(0, MOST_RESTARTS_A_TEST))
      if (await run.catches(mutant, true)) caught.push(mutant);
  return keysOf(caught);
}

/** Today's projects with the base's sources. What the build generates is taken from the work tree. */
async function baseGraph(inspection: Inspection): Promise<Graph> {
  const { root } = inspection.workspace.context;
  const [graph, { projects }] = await Promise.all([
    inspection.workspace.builtGraph(),
    inspection.baseFacts(),
  ]);
  return new Map(
    [...graph].map(([path, project]): [string, Project] => {
      const sources = projects.find((one) => one.path === path)?.sources ?? [];
      const records = project.records.map((record) => {
        const generated = record.sources.filter((file) => isIntermediate(file, [record]));
        return { ...record, sources: [...sources, ...generated.map((file) => resolve(root, file))] };
      });
      return [path, { ...project, sources, records }];
    }),
  );
}

const isIntermediate = (file: string, records: Project['records']): boolean =>
  records.some(({ intermediates }) => intermediates.some((folder) => isUnder(folder, file)));

const projectsOf = (tests: readonly LedgerTest[]): string[] => [
  ...new Set(tests.map(({ project }) => project)),
];

const keysOf = (mutants: readonly BuiltMutant[]): Set<string> => new Set(mutants.map(({ key }) => key));
