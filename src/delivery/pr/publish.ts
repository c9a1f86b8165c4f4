import type { Config } from '../../config/schema.ts';
import { isProtectedBranch } from '../../guard/protected-branch.ts';
import { type PhaseIndex, readPhaseIndex } from '../../plan/phase-index.ts';
import { phaseTitle } from '../../plan/phase-plan.ts';
import { requireNoBlockingReview } from '../../state/review.ts';
import { HarnessError } from '../../system/errors.ts';
import { Git } from '../../system/git/git.ts';
import { refOf } from '../../system/git/refs.ts';
import { maskSecrets } from '../../system/secrets.ts';
import { oneLine } from '../../system/text.ts';
import { withScratchCopy } from '../../verify/scratch-copy.ts';
import { type Address, BOARDS_TICKET, parseAddress, sharesTickets, ticketNumber } from '../hosts/address.ts';
import { createOnce } from '../hosts/api.ts';
import type { CodeHost, PullRequest } from '../hosts/host.ts';
import { openHost, requireOrigin } from '../hosts/open-host.ts';
import { type Candidate, readCandidate } from '../release/candidate.ts';
import { checkEvidence, checkRequests, checkSteps } from '../release/checks.ts';
import { inertProse, pullRequestText } from '../release/pull-request.ts';
import { hasHarnessPart, readPullRequestTemplate, withHarnessPart } from './description.ts';
import { replyToThreads } from './replies.ts';

export interface PublishRequest {
  git: Git;
  config: Config;
  phase: string;
  branch: string;
  /** The branch that it is for. By default, that of the open pull request, or else `defaultBase`. */
  base?: string;
  /** Absent when the branch has just been pushed. */
  push?(this: void): Promise<void>;
}

export interface Published {
  /** `kept`: a person opened it, and its description has no part for Harness. */
  action: 'opened' | 'updated' | 'unchanged' | 'kept' | 'dry-run';
  host: string;
  branch: string;
  base: string;
  title: string;
  body: string;
  number?: number;
  url?: string;
  /** The steps whose threads got their reply in this run. */
  replied: number[];
}

/** All that the description is made from. */
interface Source {
  candidate: Candidate;
  index: PhaseIndex;
  template: string;
}

const LONGEST_TITLE = 100;

/** `harness pr --dry-run`. It asks the host nothing, so it needs no login. It shows a provisional step too. */
export async function previewPullRequest(request: PublishRequest): Promise<Published> {
  const { git, branch } = request;
  const origin = await requireOrigin(git);
  const host = openHost(git, origin);
  const known = (await git.attempt(['symbolic-ref', '--short', 'refs/remotes/origin/HEAD'])).stdout.trim();
  const base = request.base ?? (known.replace(/^origin\//, '') || 'main');
  const source = await readSource(request, host, base);
  const { title, body } = describe(source, origin, host, source.template);
  return { action: 'dry-run', host: host.name, branch, base, title, body, replied: [] };
}

/** Pushes, opens or updates the pull request, and answers the threads that steps have dealt with. It can be repeated. */
export async function publishPullRequest(request: PublishRequest): Promise<Published> {
  const { git, branch } = request;
  const origin = await requireOrigin(git);
  const host = openHost(git, origin);
  const find = (): Promise<PullRequest | undefined> => findPullRequest(host, request);
  const open = await find();
  const base = request.base ?? open?.base ?? (await defaultBase(git, host, branch));
  const source = await readSource(request, host, base);
  const waiting = checkRequests(source.candidate).map(({ message }) => message);
  if (waiting.length > 0) throw notReady('blocked', request.phase, waiting.join('\n'));
  const isOurs = !open || hasHarnessPart(open.body);
  const { title, body, ticketId } = describe(
    source,
    origin,
    host,
    isOurs && open ? open.body : source.template,
  );

  if (open?.head !== source.candidate.commit) await request.push?.();
  const pull =
    open ?? (await createOnce(() => host.createDraft({ branch, base, title, body, ticketId }), find));
  const isStale =
    isOurs && open !== undefined && open.body.replaceAll('\r\n', '\n') !== body.replaceAll('\r\n', '\n');
  if (isStale) await host.updateBody(pull, body);
  const replied = await replyToThreads(host, pull, source.candidate);
  const action = !open ? 'opened' : isStale ? 'updated' : isOurs ? 'unchanged' : 'kept';
  const { number, url } = pull;
  return {
    action,
    host: host.name,
    branch,
    base,
    title,
    body: isOurs ? body : pull.body,
    number,
    url,
    replied,
  };
}

/** The nearest branch under this one that has an open pull request, or else the repository's default. */
async function defaultBase(git: Git, host: CodeHost, branch: string): Promise<string> {
  const main = await host.defaultBranch();
  const merged = await git.resolve(`refs/remotes/origin/${main}`);
  const under = await git.read([
    'for-each-ref',
    '--format=%(refname:lstrip=2)',
    `--merged=${refOf(branch)}`,
    `--no-contains=${refOf(branch)}`,
    ...(merged ? [`--no-merged=${merged}`] : []),
    'refs/heads',
  ]);
  let nearest: string | undefined;
  for (const other of under.split('\n').filter((name) => name && name !== main)) {
    const isNearer = !nearest || (await git.isAncestor(refOf(nearest), refOf(other)));
    if (isNearer && (await host.openPullRequests(other)).length > 0) nearest = other;
  }
  return nearest ?? main;
}

export async function findPullRequest(
  host: CodeHost,
  { branch, base }: Pick<PublishRequest, 'branch' | 'base'>,
): Promise<PullRequest | undefined> {
  const pulls = (await host.openPullRequests(branch)).filter(
    (pull) => base === undefined || pull.base === base,
  );
  return pulls.find(({ body }) => hasHarnessPart(body)) ?? pulls[0];
}

/** A branch that is not checked out, as after `--worktree` or `--all`, is read in a scratch copy. */
async function readSource(request: PublishRequest, host: CodeHost, base: string): Promise<Source> {
  const { git, config, phase, branch } = request;
  if (branch === base || isProtectedBranch(config, phase, branch)) {
    const cause = `${branch} is ${branch === base ? 'the target' : 'a protected branch'}, so no pull request can come from it.`;
    throw new HarnessError('usage', cause, "Switch to the phase's branch.");
  }
  const target = await git.resolve(`refs/remotes/origin/${base}`);
  const read = async (from: Git): Promise<Source> => {
    const candidate = await readCandidate(from, phase, target);
    const refusal = [checkSteps(candidate), checkEvidence(candidate)].find(({ ok }) => !ok);
    if (refusal) throw notReady('failed', phase, refusal.message);
    await requireNoBlockingReview(from, phase);
    return {
      candidate,
      index: await readPhaseIndex(from.root, phase),
      template: await readPullRequestTemplate(from.root, host, base),
    };
  };
  if ((await git.branch()) === branch) return read(git);
  const commit = await git.resolve(`refs/heads/${branch}`);
  if (!commit) throw new HarnessError('usage', `There is no branch ${branch} here.`, 'Was the phase merged?');
  return withScratchCopy(git, commit, async ({ root }) => {
    const copy = await Git.open(root);
    await copy.run(['update-ref', '--no-deref', 'HEAD', commit]);
    return read(copy);
  });
}

function notReady(kind: HarnessError['kind'], phase: string, cause: string): HarnessError {
  return new HarnessError(kind, `${phase} is not ready for a pull request. ${cause}`);
}

function describe(
  { candidate, index: { ticket, ticket_url } }: Source,
  origin: Address,
  host: CodeHost,
  around: string,
): { title: string; body: string; ticketId?: string } {
  const elsewhere = parseAddress(ticket_url ?? '');
  const isOfOrigin = !ticket_url || (elsewhere && sharesTickets(elsewhere, origin));
  const ticketId = isOfOrigin ? ticketNumber(ticket ?? '', origin) : undefined;
  const url = URL.parse(ticket_url ?? '');
  // Azure Boards finds a pull request on GitHub by these very characters.
  const words = ticket && (BOARDS_TICKET.test(ticket) ? ticket : inertProse(ticket, 100));
  const name = url && /^https?:$/.test(url.protocol) ? `<${url.href}>` : words;
  const link = ticketId ? `\n${host.ticketLink(ticketId)}\n` : name ? `\nTicket: ${name}\n` : '';
  // Jira and its like find their tickets by the key in the title.
  const key = ticket && !/^#?\d+$/.test(ticket) ? `${ticket}: ` : '';
  return {
    title: oneLine(maskSecrets(key + phaseTitle(candidate.plan)), LONGEST_TITLE),
    body: withHarnessPart(around, host, (room) => pullRequestText(candidate, room - link.length) + link),
    ticketId,
  };
}
