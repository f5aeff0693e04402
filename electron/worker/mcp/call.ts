import { hash } from 'node:crypto';
import { type Tool, UrlElicitationRequiredError } from '@modelcontextprotocol/client';
import type { McpRoute } from '#shared/mcp.ts';
import { Refusal } from '#shared/refusal.ts';
import type { ToolResult } from '#shared/session.ts';
import type { ToolContext } from '../tools/tool.ts';
import { type Asker, connect, type Connection, statusOf } from './connection.ts';
import { type Ask, fillIn } from './form.ts';
import { SignInWanted } from './http.ts';
import { resultOf } from './result.ts';

/** Longer than any call may take: its own clock stands still while the person is asked. */
const NEVER_MS = 2 ** 31 - 1;

/** The model reads the text only if the answer comes just as the call is given up. */
const AWAITS: ToolResult = {
  text: 'The call ended while it waited for the person. Make it again.',
  isError: true,
  awaits: true,
};

/** A form's answers are shown together, a line each. */
function displayOf(exchanges: { question: string; text: string }[]): Pick<ToolResult, 'display'> {
  if (exchanges.length === 0) return {};
  const all = (part: 'question' | 'text'): string => exchanges.map((each) => each[part]).join('\n');
  return { display: { kind: 'answer', question: all('question'), text: all('text'), isForm: true } };
}

/** The server has turned the call away without running it. */
class SessionLost extends Error {}

async function callOver(
  connection: Connection,
  name: string,
  { endpoint, tool }: McpRoute,
  args: unknown,
  { host, session, backend, signal: stop }: ToolContext,
): Promise<ToolResult> {
  const ms = endpoint.timeout * 1000;
  const over = new AbortController();
  let [asked, unanswered] = [0, 0];
  const exchanges: { question: string; text: string }[] = [];
  const clock = setTimeout(() => {
    if (unanswered === 0) over.abort(new Refusal('Request timed out', '等待响应超时'));
  }, ms);

  const ask: Ask = async (words, choices, page) => {
    if (over.signal.aborted) return null;
    const id = hash('sha256', JSON.stringify([name, args, asked++, words.en])).slice(0, 16);
    unanswered += 1;
    const reply = await host.mcpAsk(session, { id, words, choices, page }, ms);
    if (reply === 'awaiting') over.abort();
    if (reply === 'awaiting' || over.signal.aborted) return null;
    unanswered -= 1;
    if (reply.answer) exchanges.push({ question: words.en, text: reply.answer });
    clock.refresh();
    connection.token = (await host.mcpRoute(session, name)).token;
    return reply.answer;
  };
  // A server may put several forms at once, and the person gets one question at a time.
  let lastForm: Promise<unknown> = Promise.resolve();
  const asker: Asker = (request) => {
    const form = lastForm.then(() => fillIn(endpoint.name, request, ask));
    lastForm = form.catch(() => {});
    return form;
  };

  const send = (): ReturnType<Connection['client']['callTool']> =>
    connection.client.callTool(
      { name: tool.name, arguments: args as Record<string, unknown> },
      {
        signal: AbortSignal.any([stop, over.signal]),
        timeout: NEVER_MS,
        toolDefinition: { name: tool.name, inputSchema: tool.inputSchema as Tool['inputSchema'] },
      },
    );

  connection.askers.add(asker);
  try {
    const result = await send().catch(async (error: unknown) => {
      if (!(error instanceof UrlElicitationRequiredError)) throw error;
      for (const request of error.elicitations) if ((await asker(request)).action !== 'accept') throw error;
      return send();
    });
    // A server that tires of waiting fails the call, or goes on without the answer.
    if (unanswered > 0 && result.isError) return AWAITS;
    return { ...(await resultOf(backend, result)), ...displayOf(exchanges) };
  } catch (error) {
    if (unanswered > 0) return AWAITS;
    const status = statusOf(error);
    if (status) await connection.close();
    const failure = connection.failure(over.signal.reason ?? error);
    throw status === 404 || status === 400 ? new SessionLost(failure.message) : failure;
  } finally {
    connection.askers.delete(asker);
    clearTimeout(clock);
    over.abort();
  }
}

async function askToSignIn(
  server: string,
  wanted: SignInWanted,
  { host, session }: ToolContext,
): Promise<ToolResult> {
  const reply = await host.mcpAskSignIn(session, server, wanted.challenge);
  if (reply === 'awaiting') return AWAITS;
  const said = reply.answer ? ` The person says: ${reply.answer}` : '';
  return {
    text: `Not run: the MCP server ${server} wants a sign-in that you do not have.${said}`,
    isError: true,
  };
}

/** The first call starts the server, and the first after its death starts it again. */
export async function callTool(
  name: string,
  args: unknown,
  context: ToolContext,
  tried: { token?: string; session?: true } = {},
): Promise<ToolResult> {
  const { host, session, resources, signal } = context;
  const route = await host.mcpRoute(session, name, tried.token);
  const { endpoint, token } = route;
  try {
    const connection = await resources.get(`mcp/${endpoint.name}`, endpoint, () =>
      connect(endpoint, token, signal),
    );
    connection.token = token;
    return await callOver(connection, name, route, args, context);
  } catch (error) {
    // A server that has restarted no longer knows the session.
    if (error instanceof SessionLost && !tried.session)
      return callTool(name, args, context, { ...tried, session: true });
    if (!(error instanceof SignInWanted)) throw error;
    if (error.rejected && !tried.token)
      return callTool(name, args, context, { ...tried, token: error.rejected });
    return askToSignIn(endpoint.name, error, context);
  }
}
