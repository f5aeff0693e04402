import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { getConfig, setConfig } from '#host/agents/profiles/config.ts';
import { openProfiles } from '#host/agents/profiles/profiles.ts';
import { slipsIn } from '#host/agents/profiles/slips.ts';
import { temporaryFolder } from '#test/support/cli.ts';

function homeWith(files: Record<string, string> = {}) {
  const home = join(temporaryFolder(), 'home');
  const onChange = vi.fn();
  const profiles = openProfiles(home, onChange);
  onTestFinished(profiles.close);
  const write = (name: string, text: string) => writeFileSync(join(home, name), text);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const config = () => readFileSync(join(home, 'config.yaml'), 'utf8');
  const set = (values: Record<string, unknown>) => setConfig(profiles, 'default', values);
  return { home, profiles, onChange, write, config, set };
}

describe('reading', () => {
  test('values are read as people type them', () => {
    const { profiles, set } = homeWith({
      'config.yaml': `approvals: {mode: Off}
terminal: {sandbox: Off, network: no, timeout: 2m}
model: {context_length: 128k, price: {input: $.5}}
budget: {daily_cost: "$1,000.50", daily_tokens: Off, task_cost: $5, task_tokens: 1.1M}`,
    });
    expect(profiles.settings('default')).toMatchObject({
      approvals: { mode: 'off' },
      terminal: { sandbox: false, network: false, timeout: 120 },
      model: { context_length: 128_000, price: { input: 0.5 } },
      budget: { daily_cost: 1000.5, daily_tokens: 'none', task_cost: 5, task_tokens: 1_100_000 },
    });
    expect(() => set({ 'budget.task_tokens': '$5' })).toThrow('budget.task_tokens');
    expect(() => set({ 'budget.task_cost': '1,5' })).toThrow('budget.task_cost');
  });

  test('what Troupe does not read is named, with the nearest', () => {
    const { profiles } = homeWith({
      'config.yaml':
        'mcpServers: {a: {}}\nbudget: {dailycost: 5}\nfallback_providers: [{provider: opnai, zzz: 1}]',
    });
    expect(slipsIn(profiles.settings('default')).map(({ en }) => en)).toEqual([
      'fallback_providers.0.zzz is not a setting that Troupe reads.',
      'budget.dailycost is not a setting that Troupe reads. Did you mean budget.daily_cost?',
      'mcpServers is not a setting that Troupe reads. Did you mean mcp_servers?',
      expect.stringContaining('There is no provider "opnai". Did you mean "openai"?'),
    ]);
  });

  test('a new home is private and is the profile default', () => {
    const { home, profiles } = homeWith();
    expect(statSync(home).mode & 0o777).toBe(0o700);
    expect(profiles.names()).toEqual(['default']);
    expect(profiles.describe('default')).toMatchObject({
      path: home,
      active: true,
      model: null,
      problem: null,
    });
  });

  test('an unknown name is refused with the nearest one, and a path is no name', () => {
    const { home, profiles } = homeWith();
    mkdirSync(join(home, 'profiles/researcher'), { recursive: true });
    expect(() => profiles.require('reseacher')).toThrow(
      'Did you mean "researcher"? The agents are: default, researcher.',
    );
    expect(['..', '', '../workspace', 'researcher/'].filter(profiles.has)).toEqual([]);
  });

  test('a BOM, other line ends, quotes, comments and empty sections change nothing', () => {
    const { profiles } = homeWith({
      'config.yaml':
        '\uFEFFmodel:\r\n  default: m1\r\n  base_url:\r\nterminal:\r\n"memory": # sizes\r\n  user_char_limit: "900"\r\n',
      'SOUL.md': '\uFEFF# Me\rBe brief.\r\n',
    });
    expect(profiles.settings('default').model).toEqual({ default: 'm1' });
    expect(profiles.settings('default').memory.user_char_limit).toBe(900);
    expect(profiles.persona('default')).toBe('# Me\nBe brief.\n');
  });

  test.each([
    ['bad syntax', 'model:\n  default: m1\n  api_key: sk-hidden: x\n', 3],
    ['a duplicate key', 'model: {}\n\nmodel: {}\n', 3],
    ['a wrong type', '# mine\nterminal:\n  backend: local\n  timeout: soon\n', 4],
    ['a list in place of settings', '- a\n', 1],
  ])('%s is reported with its line, keeps the last good settings, and blocks writes', (_, text, line) => {
    const { home, profiles, write, set, config } = homeWith({ 'config.yaml': 'model:\n  default: good\n' });
    profiles.settings('default');
    write('config.yaml', text);
    const where = `${join(home, 'config.yaml')}, line ${line}:`;
    expect(profiles.describe('default').problem?.en).toContain(where);
    expect(profiles.describe('default').problem?.en).not.toContain('sk-hidden');
    expect(profiles.settings('default').model.default).toBe('good');
    expect(() => set({ 'terminal.timeout': 5 })).toThrow(where);
    expect(config()).toBe(text);
    expect(() => openProfiles(home, () => {}).settings('default')).toThrow(where);
  });

  test("a placeholder is filled from the profile's own secrets, never from the environment", () => {
    const { profiles } = homeWith({ '.env': 'TOKEN=$&t\n' });
    expect(profiles.expand('default', { list: ['Bearer ${TOKEN}', 2] })).toEqual({ list: ['Bearer $&t', 2] });
    expect(() => profiles.expand('default', '${PATH}')).toThrow('secret set PATH');
    expect(process.env.TOKEN).toBeUndefined();
  });

  test('watching reports edits by hand, in a profile that came later too', async () => {
    const { home, profiles, onChange, write } = homeWith();
    const after = async (edit: () => void) => {
      onChange.mockClear();
      edit();
      await expect.poll(() => onChange.mock.calls.length).toBeGreaterThan(0);
    };
    await after(profiles.watch);
    await after(() => write('SOUL.md', 'New.'));
    await after(() => mkdirSync(join(home, 'profiles/late')));
    await after(() => write('profiles/late/config.yaml', 'model: {default: m2}'));
    expect(profiles.describe('late').model).toBe('m2');
  });
});

describe('changing settings', () => {
  test('comments, unknown keys and placeholders stay, and no default is written', () => {
    const text = '# top\nmodel:\n  default: a # cheap\n  api_key: ${KEY}\n\n# theirs\nmine: [1, 2]\n';
    const { set, config } = homeWith({ 'config.yaml': text, '.env': 'KEY=sk-1' });
    set({ 'model.default': '3.10', 'terminal.timeout': 5, 'not.there': null });
    expect(config()).toBe(`${text.replace('a #', '"3.10" #')}terminal:\n  timeout: 5\n`);
  });

  test.each(['# only a note\n', 'terminal: # only a note\n', '---\n# only a note\n', '{} # only a note\n'])(
    'a setting can be added to %j',
    (text) => {
      const { profiles, set, config } = homeWith({ 'config.yaml': text });
      set({ 'terminal.timeout': 5 });
      expect(profiles.settings('default').terminal.timeout).toBe(5);
      expect(config()).toContain('# only a note');
    },
  );

  test.each([
    [{ 'terminal.timeout': 'soon' }, 'terminal.timeout: expected number'],
    [{ 'model.default.x': 1 }, 'model.default is a single value'],
    [{ 'a..b': 1 }, "not a setting's key"],
    [{ '__proto__.x': 1 }, "not a setting's key"],
    [{ 'model.api_key': '********' }, 'hidden key'],
  ])('%j is refused, along with the rest of its change', (values, message) => {
    const { set, config } = homeWith({ 'config.yaml': 'model:\n  default: a\n' });
    expect(() => set({ 'model.provider': 'custom', ...values })).toThrow(message);
    expect(config()).toBe('model:\n  default: a\n');
  });

  test('a nearly known key or toolset gets a hint, and any other unknown key is named and kept', () => {
    const { set } = homeWith();
    expect(set({ 'model.defualt': 'a' })[0]?.en).toContain('Did you mean model.default?');
    expect(set({ toolsets: ['terminal', 'files'] })).toMatchObject([
      { en: 'There is no toolset "files". Did you mean "file"?' },
    ]);
    expect(set({ 'weather.city': 'Oslo' })).toMatchObject([
      { en: 'weather is not a setting that Troupe reads.' },
    ]);
  });

  test('literal keys are masked wherever they stand', () => {
    const { profiles } = homeWith({
      'config.yaml':
        'model: {api_key: sk-1}\nfallback_providers: [{api_key: "${K}"}]\nx: {ssh_key: ~/id, headers: {Authorization: Bearer t}}',
    });
    expect(getConfig(profiles, 'default')).toMatchObject({
      model: { api_key: '********' },
      fallback_providers: [{ api_key: '${K}' }],
      x: { ssh_key: '~/id', headers: { Authorization: '********' } },
    });
    expect(getConfig(profiles, 'default', 'model.api_key')).toBe('********');
  });
});
