import * as z from 'zod';
import { HarnessError } from '../../system/errors.ts';
import { pause } from '../../system/interruption.ts';
import { parseJson } from '../../system/json.ts';
import { oneLine } from '../../system/text.ts';

export interface HttpRequest {
  url: string;
  method?: 'GET' | 'POST' | 'PATCH';
  body?: object;
  /** Sending it twice would make two, so it is not repeated when its reply is lost. See `createOnce`. */
  creates?: boolean;
}

export interface HttpReply {
  status: number;
  headers: Headers;
  text: string;
}

export interface Connection {
  host: string;
  /** What to do when the login is refused. */
  howToLogIn: string;
  /** Gives the cause as a string if no reply came. */
  send(request: HttpRequest): Promise<HttpReply | string>;
}

/** A refusal by the host. With no status, or one of 500 or more, nobody knows whether it acted. */
export class HostError extends HarnessError {
  constructor(
    readonly status: number | undefined,
    message: string,
    remedy: string,
  ) {
    super('environment', message, remedy);
  }
}

/** A field that a host may leave out or set to null. */
export const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');

export const REQUEST_TIMEOUT_MS = 60_000;
const MOST_TRIES = 3;
const RETRY_MS = 1000;
const LONGEST_WAIT_MS = 120_000;
const TRY_LATER = 'Run the command again later. Nothing is sent twice.';

/** One JSON request. A short rate limit is waited out, and what is safe to repeat is tried three times. */
export async function callApi<T>(
  connection: Connection,
  shape: z.ZodType<T>,
  request: HttpRequest,
): Promise<{ value: T; headers: Headers }> {
  for (let tries = 1; ; tries++) {
    const reply = await connection.send(request);
    const limitedFor = typeof reply === 'string' ? undefined : rateLimitMs(reply);
    if (limitedFor !== undefined) {
      if (limitedFor > LONGEST_WAIT_MS || tries === MOST_TRIES) {
        const until = new Date(Date.now() + limitedFor).toLocaleTimeString('en-GB');
        throw new HostError(429, `${connection.host} limits requests until ${until}.`, TRY_LATER);
      }
      await pause(limitedFor);
    } else if (typeof reply !== 'string' && reply.status < 500) {
      return { value: readReply(connection, shape, request, reply), headers: reply.headers };
    } else if (request.creates || tries === MOST_TRIES) {
      const cause = typeof reply === 'string' ? oneLine(reply, 300) : `status ${reply.status}`;
      throw new HostError(undefined, `${connection.host} did not answer: ${cause}`, TRY_LATER);
    } else {
      await pause(RETRY_MS * tries);
    }
  }
}

/** Makes something that `find` did not find. When the reply is lost or says "it exists", it looks again first. */
export async function createOnce<T>(
  create: () => Promise<T>,
  find: () => Promise<T | undefined>,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await create();
    } catch (error) {
      if (!(error instanceof HostError) || ![undefined, 409, 422].includes(error.status)) throw error;
      await pause(RETRY_MS * tries);
      const made = await find();
      if (made !== undefined) return made;
      if (error.status !== undefined || tries === MOST_TRIES) throw error;
    }
  }
}

/** Undefined where the host says that there is no such thing. */
export function unlessNotFound<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error: unknown) => {
    if (error instanceof HostError && error.status === 404) return undefined;
    throw error;
  });
}

function rateLimitMs({ status, headers, text }: HttpReply): number | undefined {
  // GitHub's GraphQL reports a limit with status 200.
  const refused = status === 403 || status === 429 || /^\s*\{\s*"errors"[^]{0,99}"RATE_LIMIT/.test(text);
  if (!refused) return undefined;
  if (headers.has('retry-after')) return (Number(headers.get('retry-after')) || 1) * 1000;
  if (headers.get('x-ratelimit-remaining') === '0')
    return Math.max(RETRY_MS, Number(headers.get('x-ratelimit-reset')) * 1000 - Date.now());
  return status === 429 || /rate limit/i.test(text) ? 60_000 : undefined;
}

const explanation = z.object({ message: z.string() });
const refusalShape = z.object({
  message: z.string().optional(),
  errors: z
    .array(z.union([z.string(), explanation.partial().transform(({ message }) => message)]))
    .default([]),
});

function readReply<T>(
  { host, howToLogIn }: Connection,
  shape: z.ZodType<T>,
  { method = 'GET', url }: HttpRequest,
  { status, text }: HttpReply,
): T {
  // Azure DevOps answers a bad token with its sign-in page, or a redirect to that.
  if ([401, 203, 302].includes(status))
    throw new HostError(401, `${host} refused the login. It may have expired.`, howToLogIn);
  const json = parseJson(text);
  const { message, errors = [] } = refusalShape.safeParse(json).data ?? {};
  const what = `${method} ${url.split('?')[0]}`;
  if (status >= 300 || errors.length > 0) {
    const cause = oneLine([message, ...errors].filter(Boolean).join('. ') || `status ${status}`, 500);
    const remedy = [403, 404].includes(status)
      ? "Check origin's URL, and that your login has access."
      : 'Fix the cause, then run the command again.';
    throw new HostError(status, `${host} refused ${what}: ${cause}`, remedy);
  }
  const parsed = shape.safeParse(json);
  if (parsed.success) return parsed.data;
  const problem = oneLine(z.prettifyError(parsed.error));
  throw new HostError(undefined, `${host}'s reply to ${what} cannot be read: ${problem}`, TRY_LATER);
}
