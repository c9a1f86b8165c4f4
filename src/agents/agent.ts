import type { AgentSettings } from '../config/execution-settings.ts';
import type { ApprovalWait } from '../guard/approvals/live.ts';
import type { GuardSession } from '../guard/session.ts';
import type { AgentIdentity, CallResult } from '../journal/call.ts';
import type { Shell } from '../system/shell.ts';

/** Takes a prompt and returns how the call ended. Nothing that it returns is taken as proof. */
export interface Agent {
  readonly identity: AgentIdentity;
  readonly capabilities: Capabilities;
  call(request: CallRequest): Promise<CallResult>;
}

/** What an agent can do, with the options that it was opened with. Callers ask this, and never its kind. */
export interface Capabilities {
  /** It lets the guard rule on each tool call. */
  hooks: boolean;
  /** It can be handed the JSON Schema of its reply. */
  structuredReplies: boolean;
  /** Its commands cannot write to .git, nor anywhere if it is read-only. So such a change is a person's. */
  sandbox: boolean;
  /** It reports the tokens that a call used. */
  usage: boolean;
  /** The shell behind the tool that it calls Bash. */
  shell: Shell;
}

export interface CallRequest {
  prompt: string;
  /** Where the agent leaves its raw output, as the files in RAW_OUTPUT_FILES. */
  folder: string;
  /** Added to the agent's environment. */
  env: Record<string, string>;
  /** For a guarded agent that runs in this process, and so has no hook. */
  guard?: GuardSession;
  /** The JSON Schema of the last message, for an agent that can be told. The caller still has to check. */
  replySchema?: object;
  /** What the agent is doing now. */
  onActivity: (text: string) => void;
  /** A tool call has begun to wait for `harness approve`. */
  onApprovalWait?(wait: ApprovalWait): void;
}

export interface AgentOptions {
  root: string;
  settings: AgentSettings;
  /** The agent will build and test, so it needs dotnet's caches. */
  usesDotnet: boolean;
  /** Install the guard's hook, if this agent can have one. */
  guard?: boolean;
  /** For a planner, reviewer or advisor: the agent's own means keep it from writing. */
  readOnly?: boolean;
}

/** Checks all that can be checked with no model call, and throws if the agent cannot work here. */
export type OpenAgent = (options: AgentOptions) => Promise<Agent>;

/** A kind of agent. A new one is a folder and a line in open-agent.ts. */
export interface AgentDefinition {
  name: string;
  /** It can honour `"network": false`. */
  canBlockNetwork?: boolean;
  ci?: CiSetup;
  open: OpenAgent;
  /** Finds the program, for `doctor`. Throws if it is not installed. */
  inspect(root: string, settings: AgentSettings): Promise<AgentChecks>;
}

/** How a workflow gets an agent. */
export interface CiSetup {
  /** For npm, at the version that Harness's own tests run against. */
  package: string;
  /** The variable that logs it in. */
  secret: string;
}

/** What `doctor` can ask of an installed agent, with no model call. A check fails by throwing. */
export interface AgentChecks {
  /** Its name and version. */
  description: string;
  login?(): Promise<SetupResult>;
  sandbox?(): Promise<SetupResult>;
  /** Throws unless the agent will run the guard's hook. Absent if it has no hooks. */
  hooks?(): Promise<unknown>;
}

export interface SetupResult {
  message: string;
  /** Makes the result a warning. */
  remedy?: string;
}

export const RAW_OUTPUT_FILES = { stdout: 'stdout.log', stderr: 'stderr.log' } as const;
