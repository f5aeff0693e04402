import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readPasted } from '#host/edges/mcp/paste.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { serveMcp, toolNamed } from '#test/support/mcp-site.ts';
import { startPuppets } from '#test/support/puppet.ts';

const program = (KEY) => [
  { name: 'notes', target: { command: 'npx', args: ['-y', 'notes'], env: { KEY } }, ignored: [] },
];
const npx = '"command": "npx", "args": ["-y", "notes"]';

test.for([
  `{"mcpServers": {"notes": {${npx}, "env": {"KEY": "<YOUR_KEY>"}}}}`,
  `Add this:\n\`\`\`json\n{"mcpServers": {\n// mine\n"notes": {${npx}, "env": {"KEY": "your-key-here"},}}}\n\`\`\``,
  `{"inputs": [{"id": "key"}], "servers": {"notes": {"type": "stdio", ${npx}, "env": {"KEY": "\${input:key}"}}}}`,
])('leaves a secret of the server’s own to fill in for %s', (text) =>
  expect(readPasted(text)).toMatchObject(program('${MCP_NOTES_KEY}')),
);

test.for([
  `{"mcp": {"servers": {"notes": {${npx}, "env": {"KEY": "\${env:KEY}"}}}}}`,
  `{"mcp": {"notes": {"type": "local", "command": ["npx", "-y", "notes"], "environment": {"KEY": "{env:KEY}"}}}}`,
  `{"context_servers": {"notes": {"command": {"path": "npx", "args": ["-y", "notes"], "env": {"KEY": "$KEY"}}}}}`,
  `"@acme/notes": {"command": "npx -y notes", "env": {"KEY": "\${KEY:-}"}},`,
])('reads %s', (text) => expect(readPasted(text)).toMatchObject(program('${KEY}')));

test('what was switched off stays off, and other keys are named', () => {
  const far = { serverUrl: 'https://a.example', disabled: true, disabledTools: ['drop'], autoApprove: ['x'] };
  expect(readPasted(JSON.stringify({ 'Far away': far }))).toEqual([
    {
      name: 'Far-away',
      target: { url: 'https://a.example', headers: {} },
      others: { enabled: false, tools: { exclude: ['drop'] } },
      ignored: ['Far-away.autoApprove'],
    },
  ]);
});

test.for([
  ['{"mcpServers": {', 'not JSON: invalid end of input'],
  ['{"theme": "dark"}', 'names no MCP server'],
  ['{"command": "npx"}', 'needs a name'],
  ['{"a": {"command": "npx", "args": "-y"}}', 'a.args'],
  ['{"a": {"url": "ws://a.example"}}', 'must begin with http'],
])('refuses %s', ([text, cause]) => expect(() => readPasted(text)).toThrow(cause));

test('a file is imported whole or not at all, with its keys as secrets', async () => {
  const { url } = await serveMcp({ tools: [toolNamed('who')] }, onTestFinished);
  const { cli, call, offered } = await startPuppets();
  const file = join(temporaryFolder(), 'mcp.json');
  const save = (mcpServers) => writeFileSync(file, `\uFEFF${JSON.stringify({ mcpServers })}`, 'utf16le');
  const run = () => cli.run(['-p', 'ada', 'mcp', 'import', file]);

  save({ site: { url, headers: { Authorization: 'Bearer abc123def456' } } });
  expect(await run()).toMatchObject({ status: 0, stdout: expect.stringContaining('1 of 1 tools on') });
  expect(await offered()).toContain('mcp_site_who');
  expect(await call('secret.list', { profile: 'ada' })).toContain('MCP_SITE_AUTHORIZATION');

  save({ other: { url }, site: { url } });
  expect((await run()).stderr).toContain('already an MCP server named site');
  expect(await call('mcp.list', { profile: 'ada' })).toHaveLength(1);
});
