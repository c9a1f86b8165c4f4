import { join, posix, relative } from 'node:path';
import type { Finding } from '../../journal/verification.ts';
import { ensureFolder, remove, withScratchFolder, writeAtomically } from '../../system/files.ts';
import { revertFiles } from '../../system/git/revert.ts';
import { succeeded } from '../../system/process/run.ts';
import { isReadable } from '../csharp/read-csharp.ts';
import { readDiagnostics } from '../dotnet/diagnostics.ts';
import { type BuildContext, startBuild } from '../dotnet/msbuild.ts';
import type { ProjectRecord } from '../dotnet/records.ts';
import { error, isError, tail } from '../findings.ts';
import type { Inspection } from '../inspection.ts';
import { copyInto } from '../scratch-copy.ts';
import { changedLines, isBuildSetting } from '../tree-files.ts';
import { instrument, type InstrumentedFile, type InstrumentOptions } from './instrument.ts';
import { Switches } from './switches.ts';

const MOST_BUILDS = 3;
// The real build has judged all this. With NonExistentFile empty again, a second build is incremental.
const QUICK_BUILD = {
  RunAnalyzers: 'false',
  NuGetAudit: 'false',
  GeneratePackageOnBuild: 'false',
  NonExistentFile: '',
};
const NO_WARNINGS = '\uFEFF#pragma warning disable\n#line 1\n';

export interface CopyBuild {
  /** Of the projects that were built. */
  records: ProjectRecord[];
  errors: Finding[];
}

/** A scratch copy of a commit or tree, which can be changed and built again. */
export class BuildCopy {
  private changed = new Set<string>();
  /** The projects whose restore still holds. */
  private readonly restored = new Set<string>();

  constructor(
    private readonly inspection: Inspection,
    readonly context: BuildContext,
  ) {}

  /** Writes files into the copy. Undefined deletes one. */
  async overlay(files: Iterable<readonly [string, string | undefined]>): Promise<void> {
    for (const [path, text] of files) {
      this.markChanged([path]);
      const target = join(this.context.root, path);
      // A link could lead out of the copy.
      await remove(target);
      if (text !== undefined) await writeAtomically(target, text);
    }
  }

  /** A new data file stays if a project file names it, since the build would fail without it. */
  async revertToBase(paths: readonly string[]): Promise<void> {
    const { git, base } = this.inspection.request;
    const [files, edits] = await Promise.all([this.inspection.baseFiles(), this.inspection.settingEdits()]);
    const named = edits.flatMap((edit) => (paths.includes(edit.path) ? [] : changedLines(edit))).join('\n');
    const reverted = paths.filter(
      (path) => files.has(path) || isReadable(path) || !named.includes(posix.basename(path)),
    );
    this.markChanged(reverted);
    await revertFiles(git, base, reverted, this.context.root);
  }

  async restoreWork(): Promise<void> {
    const { git, tree } = this.inspection.request;
    await revertFiles(git, tree, [...this.changed], this.context.root);
    if ([...this.changed].some(isBuildSetting)) this.restored.clear();
    this.changed = new Set();
  }

  async build(projects: readonly string[], context = this.context): Promise<CopyBuild> {
    const { inspection } = this;
    const { request } = await inspection.workspace.evaluation();
    const solution =
      request.solution && join(context.root, relative(inspection.request.git.root, request.solution));
    const restore = !projects.every((project) => this.restored.has(project));
    const build = startBuild(
      context,
      { projects, solution },
      { strict: false, restore, properties: QUICK_BUILD },
    );
    const run = await build.finished;
    if (await build.restored) for (const project of projects) this.restored.add(project);
    const errors = readDiagnostics(run.output, context.root).filter(isError);
    if (errors.length === 0 && !succeeded(run))
      errors.push(
        error('msbuild', run.ending === 'timeout' ? 'The build took too long.' : tail(run.output, 5)),
      );
    return { records: run.records, errors };
  }

  private markChanged(paths: readonly string[]): void {
    for (const path of paths) this.changed.add(path);
    if (paths.some(isBuildSetting)) this.restored.clear();
  }
}

export function withBuildCopy<T>(
  inspection: Inspection,
  revision: string,
  use: (copy: BuildCopy) => Promise<T>,
): Promise<T> {
  return withScratchFolder(async (folder) => use(await openCopy(inspection, revision, folder)));
}

const shared = new WeakMap<Inspection, BuildCopy>();

/** A copy of the work that the checks of one verification use in turn, so that each builds only what it changes. */
export async function sharedCopy(inspection: Inspection): Promise<BuildCopy> {
  const { workspace, request } = inspection;
  const copy =
    shared.get(inspection) ??
    (await openCopy(inspection, request.tree, await ensureFolder(join(workspace.context.scratch, 'c'))));
  shared.set(inspection, copy);
  await copy.restoreWork();
  return copy;
}

/** What tests do under a mutant stays in the copy, their temporary files included. */
async function openCopy(inspection: Inspection, revision: string, folder: string): Promise<BuildCopy> {
  const { git, config, logDir } = inspection.request;
  const { root, scratch } = await copyInto(folder, git, revision);
  const temp = await ensureFolder(join(scratch, 't'));
  return new BuildCopy(inspection, {
    root,
    scratch,
    logDir: await ensureFolder(join(logDir, 'mutation')),
    config: {
      ...config,
      verifyTimeoutMinutes: Math.min(config.verifyTimeoutMinutes, config.tdd.mutationMinutes),
    },
    // Snapshot libraries would open a diff tool for every mutant that they catch.
    testEnv: { TMPDIR: temp, TMP: temp, TEMP: temp, DiffEngine_Disabled: 'true' },
  });
}

export interface InstrumentedBuild extends CopyBuild {
  files: InstrumentedFile[];
  switches: Switches;
}

/** Builds the copy with the switches in it. `files` is what `instrument` gave for these options. */
export async function buildInstrumented(
  inspection: Inspection,
  copy: BuildCopy,
  projects: readonly string[],
  options: InstrumentOptions,
  files: InstrumentedFile[],
): Promise<InstrumentedBuild> {
  const ids = files.flatMap(({ members }) => members.flatMap(({ switches }) => switches.map(({ id }) => id)));
  const switches = new Switches(
    options.switchFile,
    ids.reduce((a, b) => Math.max(a, b), 0),
  );
  const { sources } = inspection.workspace;
  await copy.overlay(
    files.map(({ file, text }) => [
      file,
      text === undefined ? (options.base?.texts.get(file) ?? sources.text(file)) : NO_WARNINGS + text,
    ]),
  );
  const built = await copy.build(projects);
  const ours = built.errors.filter((one) => files.some(({ file, text }) => text && file === one.file));
  if (ours.length === 0 || options.failedBuilds.length + 1 === MOST_BUILDS)
    return { ...built, files, switches };
  const next = { ...options, failedBuilds: [...options.failedBuilds, ours] };
  return buildInstrumented(inspection, copy, projects, next, await instrument(inspection, next));
}
