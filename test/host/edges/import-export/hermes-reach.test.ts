// An import carries each setting that has a place here, and never widens what an agent may do.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { translateSettings } from '#host/edges/import-export/hermes/settings.ts';
import { parseYaml } from '#host/edges/import-export/hermes/setup.ts';
import { folderWith } from '#test/support/folders.ts';
import { openHome } from '#test/support/open-home.ts';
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
  ['agent: {disabled_toolsets: [terminal_tools, code_execution]}', NO_SHELL],
  ['hooks: {pre_tool_call: [{matcher: "terminal|execute_.*", command: guard.sh}]}', NO_SHELL],
  ['hooks: {pre_tool_call: [{command: guard.sh}]}', []],
  ['hooks: {post_tool_call: [{command: format.sh}]}', undefined],
  [
    'toolsets: [file, memory, skills]\nmemory: {write_approval: true}\nskills: {write_approval: on}',
    ['file'],
  ],
  [
    'toolsets: [file, web, browser]\nsecurity: {website_blocklist: {enabled: true, domains: [a.example]}}',
    ['file'],
  ],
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
  ['{command: x}', 'hooks: {pre_tool_call: [{matcher: mcp__a__delete, command: guard.sh}]}'],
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

test.each([
  ['{backend: docker, docker_extra_args: [--network, none]}', { 'terminal.docker_network': false }],
  ['{backend: docker, cwd: /workspace, docker_mount_cwd_to_workspace: true}', { 'terminal.cwd': undefined }],
  ['{backend: docker, cwd: /srv/app, docker_mount_cwd_to_workspace: true}', { 'terminal.cwd': '/srv/app' }],
  ['{backend: docker, docker_forward_env: [GH_TOKEN]}', { 'terminal.env_passthrough': ['GH_TOKEN'] }],
  ['{backend: docker}\nproxy: {enabled: true}', { 'terminal.docker_network': false }],
  ['{docker_forward_env: [GH_TOKEN]}', { 'terminal.env_passthrough': undefined }],
])('the backend %s reaches what it did', (terminal, expected) => {
  const [[key, value]] = Object.entries(expected);
  expect(translated(`terminal: ${terminal}`).values[key]).toEqual(value);
});

test('a route for one user, or one that is off, is not given everybody', () => {
  const { values, left } = translated(`gateway: {profile_routes: [
    {name: boss, platform: slack, user_id: U1, profile: admin},
    {platform: slack, enabled: false, profile: admin},
    {platform: matrix, profile: admin},
    {platform: discord, guild_id: 1234567890123456789, enabled: true, profile: helper}]}`);
  expect(values['gateway.profile_routes']).toEqual([
    { platform: 'discord', guild_id: '1234567890123456789', profile: 'helper' },
  ]);
  expect(left).toEqual(['boss', 2, 3].map((it) => `gateway.profile_routes: ${it}`));
});

const SEEDED = 'base_url: "https://openrouter.ai/api/v1"';

test.each([
  [
    `{default: anthropic/claude-opus-4.6, provider: auto, ${SEEDED}}`,
    { OPENROUTER_API_KEY: 'k', ANTHROPIC_API_KEY: 'k' },
    {
      provider: 'openrouter',
      default: 'anthropic/claude-opus-4.6',
      base_url: 'https://openrouter.ai/api/v1',
    },
  ],
  ...['auto', 'claude'].map((id) => [
    `{default: anthropic/claude-opus-4.6, provider: ${id}, ${SEEDED}}`,
    { ANTHROPIC_API_KEY: 'k' },
    { provider: 'anthropic', default: 'claude-opus-4-6' },
  ]),
  [
    '{default: google/g, provider: gemini, base_url: "https://generativelanguage.googleapis.com/v1beta"}',
    { GEMINI_API_KEY: 'k' },
    { provider: 'gemini', default: 'g', base_url: 'https://generativelanguage.googleapis.com/v1beta/openai' },
  ],
  [
    '{default: m, provider: hf}',
    { HF_TOKEN: 'k' },
    {
      provider: 'custom',
      default: 'm',
      base_url: 'https://router.huggingface.co/v1',
      api_key: '${HF_TOKEN}',
    },
  ],
  [
    '{default: m.1, provider: deepseek}\nproviders: {deepseek: {models: {m.1: {stale_timeout_seconds: 900}}}}\nagent: {reasoning_effort: low, reasoning_overrides: {x/m-1: ultra}}',
    {},
    { provider: 'deepseek', default: 'm.1', first_token_timeout: 900, reasoning_effort: 'max' },
  ],
])('the model %j is called where Hermes calls it', (model, secrets, expected) => {
  expect(translated(`model: ${model}`, secrets).values.model).toEqual(expected);
});

test('what Hermes keeps elsewhere arrives: instructions, shared skills, a job’s folder, a key that its app saved', async () => {
  const job = { id: 'a', prompt: 'Look.', schedule: { expr: '0 9 * * *' }, workdir: '/srv/site' };
  const skill = (name) => `---\nname: ${name}\ndescription: Helps.\n---\nHelp.`;
  const folder = folderWith({
    'config.yaml': `agent: {system_prompt: Be brief., coding_instructions: [Test first.]}
skills: {external_dirs: [team], platform_disabled: {cli: [old]}}
cron: {catch_up_missed: false}`,
    '.env': 'HERMES_CUSTOM_LAB_API_KEY=key-of-the-lab\nAPI_SERVER_PORT=9000\nHERMES_WRITE_SAFE_ROOT=/srv',
    'SOUL.md': 'You lead.\n',
    'team/sums/SKILL.md': skill('sums'),
    'cron/jobs.json': JSON.stringify({ jobs: [job] }),
  });
  const { call, home } = await openHome();
  await call('hermes.import', { folder });
  expect(await call('profile.show', { profile: 'default' })).toMatchObject({
    persona: 'You lead.\n\nBe brief.\n\nTest first.\n',
    secrets: ['API_SERVER_PORT', 'HERMES_CUSTOM_LAB_API_KEY'],
    settings: {
      toolsets: expect.not.arrayContaining(['file']),
      skills: { disabled: ['old'] },
      gateway: { api: { port: 9000, enabled: false } },
    },
  });
  expect(readFileSync(join(home, 'skills/sums/SKILL.md'), 'utf8')).toBe(skill('sums'));
  expect(await call('schedule.list', {})).toMatchObject([{ ifMissed: 'skip', workspace: 'dir:/srv/site' }]);
});

test('settings with other names here are carried', () => {
  const yaml =
    'cwd: .\nterminal: {cwd: .}\nweb: {backend: tavily, search_backend: brave-free}\ndelegation: {child_timeout_seconds: 90}\nsecurity: {allow_private_urls: true}';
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
