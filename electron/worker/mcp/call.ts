import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import type { Image, ToolResult } from '#shared/session.ts';
import type { ToolContext } from '../tools/tool.ts';
import { connect } from './connection.ts';

/** What every provider takes. Any other image would make it refuse the rest of the session. */
const IMAGE_TYPES = /^image\/(png|jpeg|gif|webp)$/;
const MAX_IMAGE_CHARACTERS = 5_000_000;

function partOf(block: ContentBlock): string | Image {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `${block.name}: ${block.uri}`;
  if (block.type === 'resource') {
    const { resource } = block;
    return 'text' in resource ? resource.text : `[${resource.uri} is binary, and is left out]`;
  }
  const { mimeType, data } = block;
  const fits = IMAGE_TYPES.test(mimeType) && data.length <= MAX_IMAGE_CHARACTERS;
  return fits ? { mediaType: mimeType, data } : `[${mimeType} that cannot be shown is left out]`;
}

function resultOf({ content, structuredContent, isError }: CallToolResult): ToolResult {
  const parts = content.map(partOf);
  const images = parts.filter((part) => typeof part !== 'string');
  const text = parts.filter((part) => typeof part === 'string').join('\n');
  return {
    text: (text || (structuredContent ? JSON.stringify(structuredContent) : '(no text)')).toWellFormed(),
    ...(images.length > 0 && { images }),
    isError,
  };
}

/** The first call starts the server, and the first after its death starts it again. */
export async function callTool(
  name: string,
  args: unknown,
  context: ToolContext,
  mayRepeat = true,
): Promise<ToolResult> {
  const { host, session, resources, signal } = context;
  const { endpoint, tool } = await host.mcpRoute(session, name);
  const connection = await resources.get(`mcp/${endpoint.name}`, endpoint, () => connect(endpoint, signal));
  try {
    const request = { name: tool, arguments: args as Record<string, unknown> };
    // A signal of its own, as the SDK never takes its listener off.
    const options = { signal: AbortSignal.any([signal]), timeout: endpoint.timeout * 1000 };
    return resultOf((await connection.client.callTool(request, undefined, options)) as CallToolResult);
  } catch (error) {
    if (!(error instanceof StreamableHTTPError)) throw connection.failure(error);
    await connection.close();
    // A server that has restarted no longer knows the session, and turns the call away without running it.
    if (mayRepeat && (error.code === 404 || error.code === 400)) return callTool(name, args, context, false);
    throw connection.failure(error);
  }
}
