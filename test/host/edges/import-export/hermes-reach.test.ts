import { expect, test } from 'vitest';
// An import carries each setting that has a place here, and never widens what an agent may do.
import { translateSettings } from '#host/edges/import-export/hermes/settings.ts';
import { parseYaml } from '#host/edges/import-export/hermes/setup.ts';
import { folderWith } from '#test/support/folders.ts';
import { calls, inTurn, lastText, startTeam } from '#test/support/team.ts';

function translated(yaml: string, secrets = {}) {
  const left: string[] = [];
  const settings = translateSettings(
    { config: parseYaml(yaml), secrets, leave: (name) => void left.push(name) },
    true,
  );
  return { left, values: Object.fromEntries(settings.map(([path, value]) => [path.join('.'), value])) };
}

const NO_SHELL = [
  'file',
  'web',
  'skills',
  'todo',
  'memory',
  'session_search',
  'clarify',
  'delegation',
  'cronjob',
];

test.each([
  ['toolsets: [hermes-cli]', undefined],
  ['platform_toolsets: {cli: [file, hermes-someplugin]}', ['file']],
  ['platform_toolsets: {cli: []}', []],
  [`platform_toolsets: {cli: "['file', 'search']"}`, ['file']],
  ['toolsets: [hermes-webhook]', ['web', 'clarify']],
  ['toolsets: [mine]\ncustom_toolsets: {mine: [debugging, mine]}', ['file', 'terminal', 'web']],
  ['agent: {disabled_toolsets: "terminal, code_execution"}', NO_SHELL],
  ['toolsets: [file, todo, web]\nagent: {disabled_toolsets: [debugging]}', ['todo']],
  ['toolsets: [file, memory]\nmemory: {memory_enabled: false}', ['file']],
  [
    'backend: docker',
    [
      'file',
      'terminal',
      'web',
      'skills',
      'todo',
      'memory',
      'session_search',
      'clarify',
      'code_execution',
      'delegation',
      'cronjob',
    ],
  ],
])('the toolsets of %j', (yaml, toolsets) => {
  expect(translated(yaml).values.toolsets).toEqual(toolsets);
});

test.each([
  ['{command: x}', 'toolsets: [file, no_mcp]'],
  ['{command: x}, b: {command: y}', 'toolsets: [file, mcp-b]'],
  ['{command: x}', 'agent: {disabled_toolsets: [a]}'],
  ['{command: x, enabled: "no"}', ''],
  ['{command: x, trust: untrusted}', ''],
  ['{command: x, tools: {exclude: "delete_[ab]*"}}', ''],
])('the MCP server %s arrives switched off beside %j', (server, more) => {
  expect(translated(`mcp_servers: {a: ${server}}\n${more}`).values['mcp_servers.a.enabled']).toBe(false);
});

test('a server keeps its lists of tools, even an empty one', () => {
  expect(translated('mcp_servers: {a: {tools: {include: []}, cwd: .}, b: {tools: {exclude: drop}}}')).toEqual(
    {
      left: [],
      values: { 'mcp_servers.a.tools.include': [], 'mcp_servers.b.tools.exclude': ['drop'] },
    },
  );
});

test('a container stays offline, and is given no folder of this computer', () => {
  const { values, left } = translated('terminal: {backend: docker, cwd: /root}', {
    TERMINAL_DOCKER_NETWORK: 'False',
  });
  expect([values['terminal.cwd'], values['terminal.docker_network'], left]).toEqual([
    undefined,
    false,
    ['terminal.cwd'],
  ]);
});

test('settings with other names here are carried', () => {
  const yaml =
    'cwd: .\nterminal: {cwd: .}\nweb: {search_backend: brave-free}\ndelegation: {child_timeout_seconds: 90}\nsecurity: {allow_private_urls: true}';
  expect(translated(yaml, { HTTPS_PROXY: 'http://proxy:1', SEARXNG_URL: 'http://search' })).toEqual({
    left: [],
    values: {
      'web.backend': 'brave',
      'delegation.child_timeout': 90,
      'web.allow_private': true,
      'web.searxng_url': '${SEARXNG_URL}',
      'network.proxy': '${HTTPS_PROXY}',
    },
  });
});

test('a value is text where Hermes reads it as text', () => {
  const args = ['.', 'y', 'N', 'e3', '12e3', '089'];
  const { values } = translated(`mcp_servers: {a: {command: x, args: [${args}], timeout: 1.5, enabled: no}}`);
  expect(values).toMatchObject({
    'mcp_servers.a.args': args,
    'mcp_servers.a.timeout': 1.5,
    'mcp_servers.a.enabled': false,
  });
});

test('a skill of 102,000 characters can be read to its end', async () => {
  const skill = `---\nname: papers\ndescription: Writes papers.\n---\n${'A step. '.repeat(12_750)}The end.`;
  const view = (offset?: number) => calls('skill_view', { name: 'papers', offset });
  const team = await startTeam(inTurn(view(), view(100_000), { text: 'Read.' }));
  const folder = folderWith({
    'config.yaml': '',
    'profiles/scout/config.yaml': '',
    'profiles/scout/skills/papers/SKILL.md': skill,
  });
  await team.call('hermes.import', { folder });
  await team.call('config.set', {
    profile: 'scout',
    values: { model: { provider: 'custom', default: 'scripted', base_url: team.model.url } },
  });
  await team.chat('Read it', { profile: 'scout' });
  expect(team.requests.slice(1).map(lastText)).toEqual([
    expect.stringContaining('again with offset 45000'),
    expect.stringContaining('The end.'),
  ]);
});
