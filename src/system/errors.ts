export const ExitCode = {
  done: 0,
  failed: 1,
  blocked: 2,
  environment: 3,
  usage: 4,
  stopped: 5,
  interrupted: 130,
} as const;

export type Outcome = keyof typeof ExitCode;
export type FailureKind = Exclude<Outcome, 'done'>;

/** What most needs a person's attention comes first. */
const BY_SEVERITY: readonly Outcome[] = [
  'interrupted',
  'failed',
  'blocked',
  'usage',
  'environment',
  'stopped',
];

export function mostSevere<T>(items: readonly T[], outcomeOf: (item: T) => Outcome): T | undefined {
  return BY_SEVERITY.flatMap((kind) => items.filter((item) => outcomeOf(item) === kind))[0];
}

/** One step needs a person, and nothing is wrong with the others. */
export const isStepStop = (outcome: Outcome): boolean => outcome === 'failed' || outcome === 'blocked';

/** A problem at a place in a file that a person wrote. Lines and columns count from 1. */
export interface Diagnostic {
  severity: 'error' | 'warning';
  /** Relative to the repository, with forward slashes. */
  file: string;
  line: number;
  column: number;
  message: string;
  fix: string;
}

/** An expected failure: shown with its cause and remedy, never with a stack trace. */
export class HarnessError extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly remedy?: string,
    readonly diagnostics: readonly Diagnostic[] = [],
  ) {
    super(message);
    this.name = 'HarnessError';
  }
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** For a question whose failure is an answer too. */
export function orElse<T>(ask: () => T, fallback: T): T {
  try {
    return ask();
  } catch {
    return fallback;
  }
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const READ_ONLY = ['is read-only or locked', 'Make it writable, or close the program that holds it'] as const;
const UNREACHABLE = [
  'cannot be reached',
  'Check its drive, network share or cloud folder, and close any program that holds it',
] as const;
const FILE_FAULTS: Record<string, readonly [cause: string, remedy: string]> = {
  ENOSPC: ['cannot be written: the disk is full', 'Free some space'],
  EDQUOT: ['cannot be written: the disk quota is used up', 'Free some space'],
  EROFS: ['is on a read-only file system', 'Make it writable'],
  EACCES: READ_ONLY,
  EPERM: READ_ONLY,
  EISDIR: ['is a folder, where a file should be', 'Move it away'],
  EEXIST: ['cannot be made: a file is in its way', 'Move that file away'],
  ENOTDIR: ['cannot be made: a file is in its way', 'Move that file away'],
  EBUSY: ['is locked by another program', 'Close that program'],
  ENAMETOOLONG: ['has too long a path', 'Shorten the path'],
  EIO: UNREACHABLE,
  // Node's name for most faults of Windows shares and OneDrive, and for a file that a program has mapped.
  UNKNOWN: UNREACHABLE,
};

/** The expected failure behind an error, or undefined if the error is a bug in Harness. */
export function expectedFailure(error: unknown): HarnessError | undefined {
  if (error instanceof HarnessError) return error;
  const fault = FILE_FAULTS[errorCode(error) ?? ''];
  if (!fault || !(error instanceof Error)) return undefined;
  const file = 'path' in error && typeof error.path === 'string' ? error.path : 'A file';
  return new HarnessError('environment', `${file} ${fault[0]}.`, `${fault[1]}, then run the command again.`);
}

/** Any error as a failure to report. Only a bug in Harness shows a stack trace. */
export function asFailure(error: unknown): HarnessError {
  const trace = error instanceof Error ? error.stack : undefined;
  const remedy = 'This is a bug in Harness. Please report it with the text above.';
  return expectedFailure(error) ?? new HarnessError('environment', trace ?? errorMessage(error), remedy);
}
