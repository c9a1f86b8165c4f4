import { Flags, type Interfaces } from '@oclif/core';
import { jsonFlag } from './command.ts';
import { agentFlags } from './flags.ts';

const SEVERAL = ['all', 'jobs', 'worktree'];

const positiveNumber = Flags.custom<number>({
  parse: async (text) => {
    if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
    throw new Error(`Expected a number above 0 but received: ${text}`);
  },
});

export const executeFlags = {
  'dry-run': Flags.boolean({
    description: 'Show what the next prompt is made of. Changes nothing and starts nothing.',
    exclusive: ['push', 'pr', 'verify-only', ...SEVERAL],
  }),
  'show-prompt': Flags.boolean({
    description: 'With --dry-run: print the prompt itself, in place of its sizes.',
    dependsOn: ['dry-run'],
  }),
  push: Flags.boolean({ description: 'Push the branch to origin once the whole phase has succeeded.' }),
  pr: Flags.boolean({
    description: 'Push, and then open or update the pull request, as `harness pr` does.',
  }),
  'include-changes': Flags.boolean({
    description: 'Make uncommitted changes part of the first step.',
    exclusive: ['jobs', 'worktree'],
  }),
  'verify-only': Flags.boolean({
    description: 'Verify and commit your own work on the current step, with no call.',
    exclusive: ['all', 'jobs'],
  }),
  summary: Flags.string({
    description: 'With --verify-only: what you did, in one line, for the commit and the next step.',
    dependsOn: ['verify-only'],
  }),
  wait: Flags.boolean({ description: 'At a usage limit, wait for the reset and carry on.' }),
  workers: Flags.integer({
    description: 'Run this many ready steps at once, each in a work tree of its own.',
    min: 1,
    exclusive: ['verify-only', 'include-changes'],
  }),
  'keep-going': Flags.boolean({
    description:
      'When a step is blocked or fails, set its work aside and go on with what does not depend on it.',
    exclusive: ['verify-only'],
  }),
  all: Flags.boolean({
    description: 'Run the unfinished phases in order, each building on the one before.',
  }),
  worktree: Flags.boolean({
    description: 'Run the committed plan in a git worktree, and leave this checkout alone.',
  }),
  jobs: Flags.integer({ description: 'Run this many phases at once, each in a worktree.', min: 1 }),
  'max-steps': Flags.integer({ description: 'Start no more steps than this.', min: 1 }),
  'max-minutes': positiveNumber({ description: 'Start no call after this many minutes.' }),
  'max-tokens': Flags.integer({ description: 'Start no call once this many tokens are used.', min: 1 }),
  'max-cost': positiveNumber({
    description: "Start no call once this much is spent, at the config's prices.",
  }),
  ...agentFlags,
  ...jsonFlag,
};

export type ExecuteFlags = Interfaces.InferredFlags<typeof executeFlags>;
