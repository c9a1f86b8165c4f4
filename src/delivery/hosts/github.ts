import * as z from 'zod';
import { HarnessError } from '../../system/errors.ts';
import { renderTemplate } from '../../system/package-files.ts';
import { callApi, type Connection, type HttpRequest, text, unlessNotFound } from './api.ts';
import type { CodeHost, FailedCheck, NewPullRequest, PullRequest, Thread, Ticket } from './host.ts';

export const LONGEST_GITHUB_BODY = 65_536;
const FAILED = ['failure', 'error', 'timed_out'];

const user = z.object({ login: z.string() }).nullable();
const issueShape = z.object({
  title: z.string(),
  body: text,
  html_url: z.string(),
  pull_request: z.unknown().optional(),
});
const pullShape = z
  .object({
    number: z.number(),
    html_url: z.string(),
    body: text,
    base: z.object({ ref: z.string() }),
    head: z.object({ sha: z.string() }),
  })
  .transform(({ number, html_url: url, body, base, head }) => ({
    number,
    url,
    body,
    base: base.ref,
    head: head.sha,
  }));
const checkRunShape = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: text,
  output: z.object({ title: text, summary: text }),
});
const annotationShape = z.object({
  path: text,
  start_line: z.number(),
  annotation_level: text,
  message: text,
});
const statusShape = z.object({ context: z.string(), state: z.string(), description: text });

const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
const author = z.object({ __typename: z.string(), login: z.string() }).nullable();
const comments = z.object({
  pageInfo,
  nodes: z.array(z.object({ id: z.string(), body: z.string(), state: z.string(), author })),
});
const threadShape = z.object({
  id: z.string(),
  isResolved: z.boolean(),
  path: z.string(),
  line: z.number().nullable(),
  originalLine: z.number().nullable(),
  comments,
});
const threadPage = z
  .object({
    repository: z.object({
      pullRequest: z.object({ reviewThreads: z.object({ pageInfo, nodes: z.array(threadShape) }) }),
    }),
  })
  .transform(({ repository }) => repository.pullRequest.reviewThreads);

export class GitHub implements CodeHost {
  readonly name = 'GitHub';
  readonly longestBody = LONGEST_GITHUB_BODY;

  constructor(
    private readonly connection: Connection,
    private readonly owner: string,
    private readonly repository: string,
  ) {}

  templatePaths(): string[] {
    return ['.github/', '', 'docs/'].map((folder) => `${folder}pull_request_template`);
  }

  ticketLink(id: string): string {
    return `Closes #${id}`;
  }

  async readTicket(id: string): Promise<Ticket> {
    const { title, body, html_url: url, pull_request } = await this.rest(issueShape, `/issues/${id}`);
    if (pull_request) throw new HarnessError('usage', `${url} is a pull request.`, 'Name an issue.');
    const said = await this.pages(z.array(z.object({ body: text, user })), `/issues/${id}/comments`);
    const parts = said.map((one) => ({
      heading: `Comment by ${one.user?.login ?? 'ghost'}`,
      text: one.body,
    }));
    return { id, url, title, parts: [{ heading: 'Description', text: body }, ...parts] };
  }

  async defaultBranch(): Promise<string> {
    return (await this.rest(z.object({ default_branch: z.string() }), '')).default_branch;
  }

  openPullRequests(branch: string): Promise<PullRequest[]> {
    return this.pages(z.array(pullShape), '/pulls', { state: 'open', head: `${this.owner}:${branch}` });
  }

  createDraft({ branch: head, base, title, body }: NewPullRequest): Promise<PullRequest> {
    const draft = { head, base, title, body, draft: true };
    return this.rest(pullShape, '/pulls', { method: 'POST', body: draft, creates: true });
  }

  async updateBody({ number }: PullRequest, body: string): Promise<void> {
    await this.rest(pullShape, `/pulls/${number}`, { method: 'PATCH', body: { body } });
  }

  async readThreads({ number }: PullRequest): Promise<Thread[]> {
    const threads: Thread[] = [];
    for (let after: string | null = null; ;) {
      const variables: object = { owner: this.owner, name: this.repository, number, after };
      const page = await this.graphql(threadPage, 'Threads', variables);
      for (const thread of page.nodes) threads.push(await this.wholeThread(thread));
      if (!page.pageInfo.hasNextPage) return threads;
      after = page.pageInfo.endCursor;
    }
  }

  async reply(_: PullRequest, { id: thread }: Thread, body: string): Promise<void> {
    await this.graphql(z.object({}), 'Reply', { thread, body });
  }

  /** A comment's `authorAssociation` would not do: a member of the organization may only be able to read. */
  async canWrite(login: string): Promise<boolean> {
    const path = `/collaborators/${encodeURIComponent(login)}/permission`;
    const access = await unlessNotFound(this.rest(z.object({ permission: z.string() }), path));
    return access?.permission === 'admin' || access?.permission === 'write';
  }

  async failedChecks({ head }: PullRequest): Promise<FailedCheck[]> {
    const runs = z.object({ check_runs: z.array(checkRunShape) }).transform((page) => page.check_runs);
    const statuses = z.object({ statuses: z.array(statusShape) }).transform((page) => page.statuses);
    const failed: FailedCheck[] = [];
    for (const { id, name, conclusion, output } of await this.pages(runs, `/commits/${head}/check-runs`)) {
      if (!FAILED.includes(conclusion)) continue;
      const errors = (await this.pages(z.array(annotationShape), `/check-runs/${id}/annotations`))
        .filter(({ annotation_level }) => annotation_level === 'failure')
        .map(({ path, start_line, message }) => `${path}:${start_line}: ${message}`);
      failed.push({ id: `${name}@${head}`, name, details: [output.title, ...errors, output.summary] });
    }
    for (const { context: name, state, description } of await this.pages(statuses, `/commits/${head}/status`))
      if (FAILED.includes(state)) failed.push({ id: `${name}@${head}`, name, details: [description] });
    return failed;
  }

  private async wholeThread(thread: z.output<typeof threadShape>): Promise<Thread> {
    const { id, isResolved: resolved, path: file, line, originalLine } = thread;
    const all = [...thread.comments.nodes];
    for (let page = thread.comments; page.pageInfo.hasNextPage;) {
      const variables = { thread: id, after: page.pageInfo.endCursor };
      page = (await this.graphql(z.object({ node: z.object({ comments }) }), 'Comments', variables)).node
        .comments;
      all.push(...page.nodes);
    }
    // A person sees the comments of a review that they have not submitted yet.
    const submitted = all.filter(({ state }) => state !== 'PENDING');
    return {
      id,
      resolved,
      file,
      line: line ?? originalLine ?? undefined,
      comments: submitted.map((comment) => ({
        id: comment.id,
        authorId: comment.author?.__typename === 'User' ? comment.author.login : undefined,
        author: comment.author?.login ?? 'ghost',
        text: comment.body,
      })),
    };
  }

  private urlOf(path: string): string {
    return `repos/${this.owner}/${this.repository}${path}`;
  }

  private async rest<T>(shape: z.ZodType<T>, path: string, request?: Omit<HttpRequest, 'url'>): Promise<T> {
    return (await callApi(this.connection, shape, { url: this.urlOf(path), ...request })).value;
  }

  private async pages<T>(
    shape: z.ZodType<T[]>,
    path: string,
    filter: Record<string, string> = {},
  ): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; ; page++) {
      const query = new URLSearchParams({ ...filter, per_page: '100', page: `${page}` }).toString();
      const { value, headers } = await callApi(this.connection, shape, {
        url: `${this.urlOf(path)}?${query}`,
      });
      items.push(...value);
      if (!headers.get('link')?.includes('rel="next"')) return items;
    }
  }

  private async graphql<T>(shape: z.ZodType<T>, operationName: string, variables: object): Promise<T> {
    const body = { query: renderTemplate('hosts/github.graphql'), operationName, variables };
    const request = { url: 'graphql', method: 'POST', body, creates: operationName === 'Reply' } as const;
    return (await callApi(this.connection, z.object({ data: shape }), request)).value.data;
  }
}
