import type { Config } from '../config/schema.ts';
import type { CheckResult, Waiver, WaiverKind } from '../journal/verification.ts';
import type { Git } from '../system/git/git.ts';
import type { Change } from '../system/git/trees.ts';
import type { Shell } from '../system/shell.ts';
import { affectedProjects } from './affected.ts';
import { hasProjects, onlyAdopts, storedFacts, surveyBase } from './baseline.ts';
import { documentMatcher } from './documents.ts';
import { exceptionFor } from './dotnet/exceptions.ts';
import type { Graph, Project } from './dotnet/graph.ts';
import { type Sdk, selectSdk } from './dotnet/sdk.ts';
import { Workspace } from './dotnet/workspace.ts';
import { environmentFault, type Fault } from './faults.ts';
import { FactsStore, fingerprint } from './integrity/facts-store.ts';
import { listTests, NO_PROJECT } from './integrity/ledger.ts';
import { type Matching, matchTests } from './integrity/match-tests.ts';
import { projectFacts, type TreeFacts } from './integrity/tree-facts.ts';
import { once } from './once.ts';
import { changedSince } from './rewritten-files.ts';
import { withScratchCopy } from './scratch-copy.ts';
import { type Edit, isBuildSetting, isCSharp, isRazor, readEdits, TreeFiles } from './tree-files.ts';

export interface VerifyRequest {
  git: Git;
  config: Config;
  /** Undefined in a repository with no commit. */
  base: string | undefined;
  /** The work tree as it would be committed. */
  tree: string;
  changes: readonly Change[];
  validation: 'full' | 'docs-only';
  /** The granted waivers. No check reads them. */
  allow: readonly (WaiverKind | Waiver)[];
  /** The waivers that the agent asks for. A refusal that one covers does not end the verification. */
  requests?: readonly Waiver[];
  /** Codes of refusals after which the later stages still run. */
  goesOnAfter?: readonly string[];
  /** False for `harness verify`, to which requireChange does not apply. */
  isStep: boolean;
  /** The last step of a phase, and a release, are verified in full, whatever testScope says. */
  isLastStep?: boolean;
  /** The step's block, as it was before the call. */
  acceptance?: { shell: Shell | undefined; script: string };
  /** Exists. The full logs and the TRX files go here. */
  logDir: string;
  onProgress?(progress: VerifyProgress): void;
}

export type VerifyProgress =
  | { type: 'check-started'; id: string }
  | { type: 'check-finished'; result: CheckResult };

/** What the checks of one verification share. Each fact is found when first asked for, and only once. */
export class Inspection {
  readonly config: Config;
  readonly workspace: Workspace;
  /** The changes that are not documents. */
  readonly codeChanges: readonly Change[];
  readonly mode: 'full' | 'docs-only';

  constructor(
    readonly request: VerifyRequest,
    scratch: string,
    private readonly baseConfig: Config = request.config,
  ) {
    const { git, config, logDir, changes, validation } = request;
    const isDocument = documentMatcher(config.docsPaths);
    this.config = config;
    this.workspace = new Workspace(
      { root: git.root, config, scratch, logDir },
      { strict: true, tree: this.files, scope: (graph) => this.scope(graph) },
    );
    this.codeChanges = changes.filter(({ path }) => !isDocument(path));
    this.mode = this.codeChanges.length === 0 ? validation : 'full';
  }

  readonly sdk = once((): Promise<Sdk> => selectSdk(this.request.git.root));
  readonly files = once((): Promise<TreeFiles> => TreeFiles.list(this.request.git, this.request.tree));
  readonly baseFiles = once((): Promise<TreeFiles> => TreeFiles.list(this.request.git, this.request.base));

  /** The keys under which the facts of the base and of the work are stored. */
  readonly fingerprints = once(async (): Promise<{ base: string; now: string }> => {
    const [base, now] = await Promise.all([this.baseFiles(), this.files()]);
    return { base: fingerprint(base, this.baseConfig), now: fingerprint(now, this.config) };
  });

  readonly settingEdits = once(() => this.edits(isBuildSetting));
  readonly sourceEdits = once(() => this.edits((path) => isCSharp(path) || isRazor(path)));

  /** What the work holds. Only for checks that come after the tests. */
  readonly facts = once(async (): Promise<TreeFacts> => {
    const { workspace } = this;
    const sdk = await this.sdk();
    const { graph, leftOut } = await workspace.evaluation();
    const built = await workspace.builtGraph();
    const listed = listTests(built, await workspace.declaredTests(), await workspace.testRuns());
    const base = leftOut.size > 0 ? await this.storedBaseFacts() : undefined;
    // What the change cannot reach is as it was at the base.
    const tests = [
      ...listed.filter(({ project }) => !leftOut.has(project)),
      ...(base?.tests.filter(({ project }) => leftOut.has(project)) ?? []),
    ];
    return { sdk: sdk.ok ? sdk.version : '', projects: projectFacts(graph, built), tests };
  });

  get baseRequest(): VerifyRequest {
    return { ...this.request, config: this.baseConfig };
  }

  /** What an earlier run stored of the base. */
  readonly storedBaseFacts = once(async (): Promise<TreeFacts | undefined> =>
    storedFacts(this.baseRequest, await this.baseFiles(), (await this.fingerprints()).base),
  );

  /** What the base held, if that is known without running it. */
  readonly knownBaseFacts = once(async (): Promise<TreeFacts | undefined> => {
    const [files, { base, now }] = await Promise.all([this.baseFiles(), this.fingerprints()]);
    if (!hasProjects(files, this.baseConfig)) return { sdk: '', projects: [], tests: [] };
    const stored = await this.storedBaseFacts();
    if (stored && !stored.problem) return stored;
    return base === now || onlyAdopts(this.request) ? this.facts() : stored;
  });

  readonly baseFacts = once(async (): Promise<TreeFacts> => {
    const known = await this.knownBaseFacts();
    if (known) return known;
    const { git, base = '' } = this.request;
    const [files, edits] = await Promise.all([this.baseFiles(), this.settingEdits()]);
    return (await withScratchCopy(git, base, (copy) => surveyBase(this.baseRequest, copy, files, edits)))
      .facts;
  });

  /** What became of each test of the base. */
  readonly matching = once(async (): Promise<Matching> => {
    const before = await this.baseFacts();
    const after = await this.facts();
    const inPlay = new Set([
      ...this.codeChanges.map(({ path }) => path),
      ...after.projects.flatMap(({ sources }) => sources),
    ]);
    // Where the base could not be evaluated, every source file was read, also those that are no part of the target.
    const tests = before.tests.filter(
      ({ project, source }) => project !== NO_PROJECT || inPlay.has(source?.file ?? ''),
    );
    return matchTests(tests, after.tests);
  });

  /** The files that changed during the verification. Only for its end. */
  readonly changedMeanwhile = once(() => changedSince(this.request.git, this.request.tree));

  /** Keeps the facts of work that passed, so that the next step needs no baseline run. */
  async remember(): Promise<void> {
    await new FactsStore(this.request.git).save((await this.fingerprints()).now, await this.facts());
  }

  /** The projects that are left out are taken to pass, so the base must be known to have passed. */
  private async scope(graph: Graph): Promise<Project[] | undefined> {
    if (this.config.testScope !== 'affected' || this.request.isLastStep) return undefined;
    const base = await this.storedBaseFacts();
    const changed = this.codeChanges.map(({ path }) => path);
    const affected = base && !base.problem ? affectedProjects(graph, changed, base.projects) : undefined;
    return affected?.some(({ path, role }) => role === 'test' && exceptionFor(this.config, path).test)
      ? affected
      : undefined;
  }

  async faultIn(output: string): Promise<Fault | undefined> {
    return environmentFault(output, await this.settingEdits());
  }

  async edits(wanted: (path: string) => boolean): Promise<Edit[]> {
    const paths = this.codeChanges.map(({ path }) => path).filter(wanted);
    if (paths.length === 0) return [];
    const [base, now] = await Promise.all([this.baseFiles(), this.files()]);
    return readEdits(base, now, paths);
  }
}
