import * as z from 'zod';
import { callApi, type Connection, HostError, type HttpRequest, text, unlessNotFound } from './api.ts';
import {
  accessShape,
  evaluationShape,
  listOf,
  pullShape,
  repositoryShape,
  statusShape,
  threadShape,
  ticketComments,
  timelineShape,
} from './azure-responses.ts';
import type { CodeHost, FailedCheck, NewPullRequest, PullRequest, Thread, Ticket } from './host.ts';

/** The parts of a repository's web address, each as a URL spells it. */
export interface AzurePlace {
  /** The organization, or a server's collection. */
  collection: string;
  project: string;
  repository: string;
}

const GIT_PERMISSIONS = '2e9eb7ed-3c0a-47d4-87c1-0ffdd275fd87';
const CONTRIBUTE = 4;
const PAGE = 100;
const TICKET_FIELDS = {
  Description: 'System.Description',
  'Steps to reproduce': 'Microsoft.VSTS.TCM.ReproSteps',
  'Acceptance criteria': 'Microsoft.VSTS.Common.AcceptanceCriteria',
};
// Text that was pasted into a work item brings more styling than words.
const DECORATION = / (?:(?:style|class)="|src="data:)[^"]*"/g;

const shortName = (ref: string): string => ref.replace(/^refs\/heads\//, '');

export class AzureDevOps implements CodeHost {
  readonly name = 'Azure DevOps';
  readonly longestBody = 4000;
  private readonly project: string;
  private readonly repository: string;
  private details?: Promise<z.output<typeof repositoryShape>>;

  constructor(
    private readonly connection: Connection,
    private readonly place: AzurePlace,
  ) {
    this.project = `${place.collection}/${place.project}`;
    this.repository = `${this.project}/_apis/git/repositories/${place.repository}`;
  }

  templatePaths(base: string): string[] {
    const general = ['.azuredevops/', '.vsts/', 'docs/', ''].map(
      (folder) => `${folder}pull_request_template`,
    );
    return [...general.map((path) => `${path}/branches/${base.split('/')[0]}`), ...general];
  }

  ticketLink(id: string): string {
    return `Work item #${id}`;
  }

  async readTicket(id: string): Promise<Ticket> {
    const item = z.object({ fields: z.record(z.string(), z.unknown()) });
    const { fields } = await this.call(item, `${this.project}/_apis/wit/workitems/${id}`);
    const field = (name: string): string => text.catch('').parse(fields[name]);
    const parts = Object.entries(TICKET_FIELDS).map(([heading, name]) => ({ heading, text: field(name) }));
    const query: Record<string, string> = { 'api-version': '7.1-preview.4', order: 'asc' };
    do {
      const page = await this.call(
        ticketComments,
        `${this.project}/_apis/wit/workItems/${id}/comments`,
        query,
      );
      parts.push(
        ...page.comments.map((one) => ({
          heading: `Comment by ${one.createdBy.displayName}`,
          text: one.text,
        })),
      );
      query.continuationToken = page.continuationToken;
    } while (query.continuationToken);
    return {
      id,
      url: `${this.project}/_workitems/edit/${id}`,
      title: field('System.Title'),
      parts: parts.map((part) => ({ ...part, text: part.text.replace(DECORATION, '') })),
    };
  }

  async defaultBranch(): Promise<string> {
    return shortName((await this.readDetails()).defaultBranch);
  }

  /** A list cuts each description short, so each is read by itself. */
  async openPullRequests(branch: string): Promise<PullRequest[]> {
    const search = {
      'searchCriteria.status': 'active',
      'searchCriteria.sourceRefName': `refs/heads/${branch}`,
    };
    const pulls: PullRequest[] = [];
    for (const { pullRequestId } of await this.pages(pullShape, `${this.repository}/pullrequests`, search))
      pulls.push(this.toPull(await this.call(pullShape, `${this.repository}/pullrequests/${pullRequestId}`)));
    return pulls;
  }

  async createDraft({
    branch,
    base,
    title,
    body: description,
    ticketId,
  }: NewPullRequest): Promise<PullRequest> {
    const body = {
      sourceRefName: `refs/heads/${branch}`,
      targetRefName: `refs/heads/${base}`,
      title,
      description,
      isDraft: true,
      workItemRefs: ticketId ? [{ id: ticketId }] : [],
    };
    const request = { method: 'POST', body, creates: true } as const;
    return this.toPull(await this.call(pullShape, `${this.repository}/pullrequests`, {}, request));
  }

  async updateBody({ number }: PullRequest, description: string): Promise<void> {
    const request = { method: 'PATCH', body: { description } } as const;
    await this.call(pullShape, `${this.repository}/pullrequests/${number}`, {}, request);
  }

  async readThreads({ number }: PullRequest): Promise<Thread[]> {
    const threads = await this.call(listOf(threadShape), `${this.repository}/pullRequests/${number}/threads`);
    return threads
      .filter(({ isDeleted }) => !isDeleted)
      .map(({ id, status, threadContext, comments }) => ({
        id: `${id}`,
        resolved: status !== 'active' && status !== 'pending',
        file: threadContext?.filePath.replace(/^\//, '') || undefined,
        line: threadContext?.rightFileStart?.line,
        comments: comments
          .filter(({ isDeleted, commentType }) => !isDeleted && commentType !== 'system')
          .map(({ author, content, ...comment }) => ({
            id: `${id}/${comment.id}`,
            authorId: author.id,
            author: author.displayName,
            text: content,
          })),
      }));
  }

  async reply({ number }: PullRequest, { id }: Thread, content: string): Promise<void> {
    const body = { content, parentCommentId: 1, commentType: 'text' };
    const url = `${this.repository}/pullRequests/${number}/threads/${id}/comments`;
    await this.call(z.object({}), url, {}, { method: 'POST', body, creates: true });
  }

  /** A reader may comment on a pull request too. Only "Contribute" lets a person push. */
  async canWrite(identityIds: string): Promise<boolean> {
    const { collection } = this.place;
    const { id, project } = await this.readDetails();
    const identities = `${collection.replace(/dev\.azure\.com|visualstudio\.com/, 'vssps.$&')}/_apis/identities`;
    try {
      const identity = z.object({ descriptor: z.string() }).nullable();
      const [found] = await this.call(listOf(identity), identities, { identityIds });
      if (!found) return false;
      const query = {
        token: `repoV2/${project.id}/${id}`,
        descriptors: found.descriptor,
        includeExtendedInfo: 'true',
      };
      const lists = await this.call(
        listOf(accessShape),
        `${collection}/_apis/accesscontrollists/${GIT_PERMISSIONS}`,
        query,
      );
      return lists
        .flatMap(({ acesDictionary }) => Object.values(acesDictionary))
        .some(
          ({ extendedInfo: { effectiveAllow, effectiveDeny } }) =>
            effectiveAllow & ~effectiveDeny & CONTRIBUTE,
        );
    } catch (error) {
      if (!(error instanceof HostError) || (error.status !== 401 && error.status !== 403)) throw error;
      const remedy = 'Use `az login`, or give the token the scopes Identity (read) and Security (manage).';
      throw new HostError(403, 'Azure DevOps would not say who can write to the repository.', remedy);
    }
  }

  /** Pipelines report through branch policies, and other services through statuses. */
  async failedChecks({ number }: PullRequest): Promise<FailedCheck[]> {
    const artifactId = `vstfs:///CodeReview/CodeReviewId/${(await this.readDetails()).project.id}/${number}`;
    const query = { 'api-version': '7.1-preview.1', artifactId };
    const failed: FailedCheck[] = [];
    for (const { status, context } of await this.pages(
      evaluationShape,
      `${this.project}/_apis/policy/evaluations`,
      query,
    )) {
      if (status !== 'rejected' || !context?.buildId) continue;
      const url = `${this.project}/_apis/build/builds/${context.buildId}/timeline`;
      const details = (
        (await unlessNotFound(this.call(timelineShape.optional(), url)))?.records ?? []
      ).flatMap(
        ({ name, issues }) =>
          issues?.filter(({ type }) => type === 'error').map(({ message }) => `${name}: ${message}`) ?? [],
      );
      failed.push({ id: `build ${context.buildId}`, name: context.buildDefinitionName || 'Build', details });
    }
    const statuses = await this.call(
      listOf(statusShape),
      `${this.repository}/pullRequests/${number}/statuses`,
    );
    const inOrder = statuses.toSorted((a, b) => a.id - b.id);
    const latest = new Map(inOrder.map((one) => [`${one.context.genre} ${one.context.name}`.trim(), one]));
    for (const [name, { id, state, description }] of latest)
      if (state === 'failed' || state === 'error')
        failed.push({ id: `status ${number}/${id}`, name, details: [description] });
    return failed;
  }

  private readDetails(): Promise<z.output<typeof repositoryShape>> {
    return (this.details ??= this.call(repositoryShape, this.repository));
  }

  private toPull({
    pullRequestId: number,
    description: body,
    ...pull
  }: z.output<typeof pullShape>): PullRequest {
    const url = `${this.project}/_git/${this.place.repository}/pullrequest/${number}`;
    return {
      number,
      url,
      body,
      base: shortName(pull.targetRefName),
      head: pull.lastMergeSourceCommit?.commitId,
    };
  }

  private async pages<T>(item: z.ZodType<T>, url: string, query: Record<string, string>): Promise<T[]> {
    const items: T[] = [];
    for (;;) {
      const page = await this.call(listOf(item), url, {
        ...query,
        $top: `${PAGE}`,
        $skip: `${items.length}`,
      });
      items.push(...page);
      if (page.length < PAGE) return items;
    }
  }

  private async call<T>(
    shape: z.ZodType<T>,
    path: string,
    query: Record<string, string> = {},
    request?: Omit<HttpRequest, 'url'>,
  ): Promise<T> {
    const url = `${path}?${new URLSearchParams({ 'api-version': '7.1', ...query }).toString()}`;
    return (await callApi(this.connection, shape, { url, ...request })).value;
  }
}
