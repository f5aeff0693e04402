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

test.for([
  [
    ['--api-key', 'YOUR_API_KEY'],
    ['--api-key', '${MCP_A_API_KEY}'],
  ],
  [
    ['--token=<personal-token>', '-e', 'KEY=key_here'],
    ['--token=${MCP_A_PERSONAL_TOKEN}', '-e', 'KEY=${MCP_A_KEY}'],
  ],
  [
    ['Authorization: Bearer <token>', '<token>', '$TOKEN'],
    ['Authorization: Bearer ${MCP_A_TOKEN}', '${MCP_A_TOKEN_2}', '${TOKEN}'],
  ],
  [['postgres://<user>:your_password@db/x'], ['postgres://${MCP_A_USER}:${MCP_A_PASSWORD}@db/x']],
  [
    ['<path-to-vault>', '<DIR>'],
    ['${MCP_A_PATH_TO_VAULT_PATH}', '${MCP_A_DIR}'],
  ],
  [['your-org/notes', 'pa$$WORD', 'mcp<2', '-c', 'exec notes --at $PWD']],
])('fills the blanks among the arguments %j', ([args, filled = args]) =>
  expect(readPasted(JSON.stringify({ a: { command: 'x', args } }))[0].target.args).toEqual(filled),
);

test('fills a blank in an address, and inside a header', () => {
  const a = { url: 'https://<your-site>/mcp?key=YOUR_KEY&v=2', headers: { Authorization: 'Token <token>' } };
  expect(readPasted(JSON.stringify({ a }))[0].target).toEqual({
    url: 'https://${MCP_A_SITE}/mcp?key=${MCP_A_KEY}&v=2',
    headers: { Authorization: 'Token ${MCP_A_TOKEN}' },
  });
});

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

test('a quoted argument in a whole command line stays one argument', () => {
  const text = JSON.stringify({ mcpServers: { files: { command: 'npx -y files "/srv/My Notes"' } } });
  expect(readPasted(text)).toMatchObject([
    { target: { command: 'npx', args: ['-y', 'files', '/srv/My Notes'] } },
  ]);
});
