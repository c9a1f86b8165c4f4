import type { GuardSettings } from '../config/guard-settings.ts';
import type { Shell } from '../system/shell.ts';

export const ROLES = ['implementer', 'planner', 'reviewer', 'advisor'] as const;
export type AgentRole = (typeof ROLES)[number];

/** Absolute paths in the form of `portablePath`. */
export interface Places {
  root: string;
  home: string;
  /** git's own folders, the state folder's parent among them. */
  git: string[];
  state: string;
  /** Where Harness itself is installed. */
  installation: string;
  /** The temp and cache folders. */
  scratch: string[];
  /** The variables that name folders, the shell or this machine, in upper case. */
  environment: Record<string, string>;
}

/** Everything that a ruling depends on, as plain data. */
export interface Policy {
  role: AgentRole;
  /** With none, the index of any phase counts as the agent's own. */
  phase?: string;
  branch?: string;
  /** When the agent's call began, in milliseconds. Absent when a command is only asked about. */
  startedAt?: number;
  places: Places;
  settings: GuardSettings;
  /** `settings.protectedPaths` as regular expressions. */
  protectedPatterns: string[];
  tests: {
    folders: string[];
    names: string[];
    exempt: string[];
    exemptPatterns: string[];
    newFilesOnly: boolean;
  };
}

/** The few questions that the rules ask of the disk. */
export interface Disk {
  /** With links resolved, as far as the path exists. */
  realPath(path: string): string;
  isFile(path: string): boolean;
  /** In milliseconds; undefined if it does not exist. */
  createdAt(path: string): number | undefined;
  /** The names of the files below a folder, build output aside. */
  fileNames(folder: string): ReadonlySet<string>;
}

export interface FileAccess {
  access: 'read' | 'write' | 'delete';
  path: string;
  /** The text that an edit takes out and puts in, where the tool tells. */
  edit?: { removed: string; added: string };
  /** The whole new text, where the tool tells that instead. It makes one queued call differ from another. */
  content?: string;
}

/** A tool call, whichever agent made it. */
export type Call = { tool: string; cwd: string } & (
  | { command: string; shell: Shell }
  | { files: FileAccess[] }
);
