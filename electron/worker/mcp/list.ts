import type { Tool, Transport } from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { McpChallenge, McpEndpoint, McpOffer } from '#shared/mcp.ts';
import { Refusal } from '#shared/refusal.ts';
import { connect } from './connection.ts';
import { SignInWanted } from './http.ts';

const MAX_TOOLS = 1000;

/** What Troupe uses of a tool. Any of it but the name may be missing or wrong. */
const listedTool = z.object({
  name: z.string().min(1),
  description: z.string().catch(''),
  inputSchema: z
    .looseObject({
      properties: z.record(z.string(), z.json()).optional().catch({}),
      required: z.array(z.string()).optional().catch([]),
    })
    .catch({})
    .transform((schema) => ({ ...schema, type: 'object' as const })),
  annotations: z.object({ readOnlyHint: z.boolean() }).catch({ readOnlyHint: false }),
  execution: z.object({ taskSupport: z.string() }).optional().catch(undefined),
});

/** The SDK refuses a whole list for one tool that breaks a rule, so it is given mended ones. Gives every name seen. */
function mendLists(transport: Transport, onTooMany: () => void): Set<string> {
  const seen = new Set<string>();
  const deliver = transport.onmessage;
  const mend = (listed: unknown): Tool[] => {
    const { data } = listedTool.safeParse(listed);
    if (!data) return [];
    const { execution, ...tool } = data;
    if (seen.add(tool.name).size > MAX_TOOLS) onTooMany();
    // Such a tool cannot be called, only started and polled.
    return execution?.taskSupport === 'required' ? [] : [tool];
  };
  // oxlint-disable-next-line prefer-add-event-listener -- a transport is no event target
  transport.onmessage = (message, extra) => {
    if ('result' in message && Array.isArray(message.result.tools))
      message.result.tools = message.result.tools.flatMap(mend);
    deliver?.(message, extra);
  };
  return seen;
}

async function askForTools(endpoint: McpEndpoint, token?: string): Promise<McpOffer> {
  const connection = await connect(endpoint, token);
  const { client } = connection;
  const tooMany = new AbortController();
  const signal = AbortSignal.any([tooMany.signal, AbortSignal.timeout(endpoint.connectTimeout * 1000)]);
  const refuse = (): void =>
    tooMany.abort(new Refusal(`it lists more than ${MAX_TOOLS} tools`, `它列出的工具超过 ${MAX_TOOLS} 个`));
  try {
    const seen = mendLists(client.transport as Transport, refuse);
    const listed = await client.listTools(undefined, { signal });
    const tools = new Map(
      listed.tools.map(({ name, description = '', inputSchema, annotations }) => [
        name,
        { name, description, inputSchema, readOnly: annotations?.readOnlyHint === true },
      ]),
    );
    return { tools: [...tools.values()], leftOut: [...seen].filter((name) => !tools.has(name)) };
  } catch (error) {
    throw connection.failure(tooMany.signal.reason ?? error);
  } finally {
    await connection.close();
  }
}

/** Starts the server only to ask what it offers. */
export const listTools = (
  endpoint: McpEndpoint,
  token?: string,
): Promise<McpOffer | { challenge: McpChallenge }> =>
  askForTools(endpoint, token).catch((error: unknown) => {
    if (error instanceof SignInWanted) return { challenge: error.challenge };
    throw error;
  });
