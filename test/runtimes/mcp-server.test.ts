import { Client } from '@modelcontextprotocol/client';
import { InMemoryTransport } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import { mcpServerOf } from '#shared/mcp-server.ts';

test('a tool keeps its schema over MCP, and its result its images and its failure', async () => {
  const parameters = { type: 'object', properties: { what: { type: 'string' } } };
  const server = mcpServerOf(
    [{ name: 'look', description: 'Look.', parameters, reads: true }],
    async (name, args) => ({
      text: `${name} ${String(args.what)}`,
      images: [{ mediaType: 'image/png', data: 'AAAA' }],
      isError: true,
    }),
  );
  const client = new Client({ name: 'test', version: '1' });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);

  expect((await client.listTools()).tools).toMatchObject([
    { name: 'look', inputSchema: parameters, annotations: { readOnlyHint: true } },
  ]);
  expect(await client.callTool({ name: 'look', arguments: { what: 'up' } })).toEqual({
    content: [
      { type: 'text', text: 'look up' },
      { type: 'image', mimeType: 'image/png', data: 'AAAA' },
    ],
    isError: true,
  });
});
