import * as z from 'zod';
import { text } from './api.ts';

export const listOf = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.object({ value: z.array(item) }).transform(({ value }) => value);
const person = z.object({ id: z.string(), displayName: text });
export const repositoryShape = z.object({
  id: z.string(),
  defaultBranch: text,
  project: z.object({ id: z.string() }),
});
export const pullShape = z.object({
  pullRequestId: z.number(),
  description: text,
  targetRefName: z.string(),
  lastMergeSourceCommit: z.object({ commitId: z.string() }).optional(),
});
export const ticketComments = z.object({
  comments: z.array(z.object({ text, createdBy: person })),
  continuationToken: text,
});
export const threadShape = z.object({
  id: z.number(),
  status: text,
  isDeleted: z.boolean().optional(),
  threadContext: z
    .object({ filePath: text, rightFileStart: z.object({ line: z.number() }).nullish() })
    .nullish(),
  comments: z.array(
    z.object({
      id: z.number(),
      author: person,
      content: text,
      commentType: text,
      isDeleted: z.boolean().optional(),
    }),
  ),
});
export const accessShape = z.object({
  acesDictionary: z.record(
    z.string(),
    z.object({
      extendedInfo: z.object({ effectiveAllow: z.number().default(0), effectiveDeny: z.number().default(0) }),
    }),
  ),
});
export const statusShape = z.object({
  id: z.number(),
  state: text,
  description: text,
  context: z.object({ name: z.string(), genre: text }),
});
export const evaluationShape = z.object({
  status: z.string(),
  context: z.object({ buildId: z.number().optional(), buildDefinitionName: text }).nullish(),
});
export const timelineShape = z.object({
  records: z.array(
    z.object({ name: text, issues: z.array(z.object({ type: text, message: text })).nullish() }),
  ),
});
