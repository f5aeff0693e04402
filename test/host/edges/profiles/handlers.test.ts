import { existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startScriptedModel } from '#host/edges/tour/scripted-model.ts';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { openHome } from '#test/support/open-home.ts';

const CONFIG = `# mine
model:
  provider: openai
  default: m1
fallback_providers:
  - { base_url: 'http://127.0.0.1:9/v1', default: m2, api_key: sk-literal }
kanban:
  max_in_progress: 2
gateway:
  api: { enabled: true }
`;

const ENV = `OPENAI_API_KEY=sk-model
GITHUB_TOKEN=gh-other
# TELEGRAM_BOT_TOKEN=channel-old
TELEGRAM_BOT_TOKEN=channel-1
DISCORD_BOT_TOKEN=channel-2
SLACK_BOT_TOKEN=channel-3
SLACK_APP_TOKEN=channel-4
API_SERVER_KEY=channel-5
`;

async function livedInHome() {
  const { home, call } = await openHome();
  const files = {
    'config.yaml': CONFIG,
    '.env': ENV,
    'SOUL.md': 'Be brief.',
    'skills/tea/SKILL.md': 'Boil water.',
    'memories/MEMORY.md': 'Likes tea.',
    'cron/jobs.json': '[]',
    'workspace/draft.md': 'Draft.',
  };
  folderWith(files, home);

  async function chatOnce(profile: string): Promise<string> {
    const model = await startScriptedModel(() => 'Hello.');
    onTestFinished(model.close);
    const values = { model: { base_url: model.url, default: 'scripted' }, fallback_providers: null };
    await call('config.set', { profile, values });
    const { id } = await call('chat.send', { profile, text: 'Hi' });
    await call('chat.wait', { profile, session: id });
    return id;
  }
  return { home, call, chatOnce };
}

describe('creating', () => {
  test('a blank profile takes the model block and its one key, and says so', async () => {
    const { call } = await livedInHome();
    const blank = await call('profile.create', { name: 'blank', displayName: '小白' });
    expect(blank.copied.map(({ en }) => en)).toEqual(['model settings', 'OPENAI_API_KEY']);
    expect(textsIn(blank.path)).toEqual({
      'config.yaml': 'model:\n  provider: openai\n  default: m1\n',
      '.env': 'OPENAI_API_KEY=sk-model\n',
      'SOUL.md': expect.not.stringContaining('Be brief.'),
      'profile.yaml': expect.stringContaining('display_name: 小白'),
    });
  });

  test("a clone of the home has its set-up, and none of its channels, work or team's settings", async () => {
    const { home, call } = await livedInHome();
    await call('profile.create', { name: 'sibling' });
    symlinkSync(join(home, 'gone'), join(home, 'skills/dangling'));
    const clone = await call('profile.create', { name: 'twin', copy: 'settings' });
    expect(textsIn(clone.path)).toEqual({
      'config.yaml': expect.stringMatching(/^# mine\nmodel:[^]*sk-literal}\n$/),
      '.env': 'OPENAI_API_KEY=sk-model\nGITHUB_TOKEN=gh-other\n',
      'SOUL.md': 'Be brief.',
      'profile.yaml': expect.any(String),
      'skills/tea/SKILL.md': 'Boil water.',
    });
    expect(readdirSync(join(clone.path, 'skills'))).toEqual(['tea']);
    expect(clone.withheld.map(({ en }) => en)).toEqual(
      expect.arrayContaining(['TELEGRAM_BOT_TOKEN', 'API_SERVER_KEY']),
    );
  });

  test('a full clone adds memory and a history of its own', async () => {
    const { call, chatOnce } = await livedInHome();
    const id = await chatOnce('default');
    const clone = await call('profile.create', { name: 'twin', copy: 'all' });
    await call('session.delete', { profile: 'default', session: id });
    expect(textsIn(clone.path)['memories/MEMORY.md']).toBe('Likes tea.');
    expect(await call('session.list', { profile: 'twin' })).toMatchObject([{ id }]);
  });

  test('leaving secrets out, or dropping them later, takes literal keys too', async () => {
    const { call } = await livedInHome();
    const without = await call('profile.create', { name: 'a', copy: 'settings', secrets: false });
    const dropped = await call('profile.create', { name: 'b', copy: 'settings' });
    await call('secret.clear', { profile: 'b' });
    expect(JSON.stringify([textsIn(without.path), textsIn(dropped.path)])).not.toMatch(/sk-|gh-|channel-/);
  });

  test('bad names, a broken source and a lost race leave nothing behind', async () => {
    const { home, call } = await livedInHome();
    for (const name of ['', 'Upper', '../up', 'a b', '-a', 'x'.repeat(65), 'main', 'me', 'default', 'a\n']) {
      await expect(call('profile.create', { name })).rejects.toThrow(
        /cannot be an agent's name|reserved|exists/,
      );
    }
    const race = await Promise.allSettled(
      [1, 2].map(() => call('profile.create', { name: 'one', copy: 'settings' })),
    );
    expect(race.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    writeFileSync(join(home, 'config.yaml'), 'model: [');
    await expect(call('profile.create', { name: 'two', copy: 'settings' })).rejects.toThrow(
      `${join(home, 'config.yaml')}, line 1`,
    );
    expect([readdirSync(join(home, 'profiles')), readdirSync(join(home, '.staging'))]).toEqual([['one'], []]);
  });
});

describe('changing', () => {
  test('a rename carries cards and history, and a delete keeps the folder in the trash', async () => {
    const { call, chatOnce } = await livedInHome();
    const before = await call('profile.create', { name: 'old' });
    const id = await chatOnce('old');
    await call('task.create', { title: 'Carry me', assignee: 'old' });
    await call('profile.use', { profile: 'old' });

    expect(await call('profile.rename', { profile: 'old', name: 'new' })).toMatchObject({
      active: true,
      color: before.color,
    });
    expect(await call('task.list', {})).toMatchObject([{ assignee: 'new' }]);
    expect(await call('session.list', { profile: 'new' })).toMatchObject([{ id }]);
    expect(existsSync(before.path)).toBe(false);

    const { trash } = await call('profile.delete', { profile: 'new' });
    expect(textsIn(trash)['.env']).toBe('OPENAI_API_KEY=sk-model\n');
    expect(await call('profile.create', { name: 'new' })).toMatchObject({ active: false });
    expect(await call('session.list', { profile: 'new' })).toEqual([]);
  });

  test('default can be neither renamed nor deleted', async () => {
    const { call } = await openHome();
    await expect(call('profile.rename', { profile: 'default', name: 'x' })).rejects.toThrow(
      'home folder itself',
    );
    await expect(call('profile.delete', { profile: 'default' })).rejects.toThrow('home folder itself');
  });

  test('a persona that was edited by hand in the meantime is not overwritten', async () => {
    const { call } = await livedInHome();
    const stale = call('profile.update', { profile: 'default', persona: 'Mine.', personaWas: 'Older.' });
    await expect(stale).rejects.toThrow('changed elsewhere');
    expect(await call('profile.show', { profile: 'default' })).toMatchObject({ persona: 'Be brief.' });
  });

  test('no read gives out a key', async () => {
    const { call } = await livedInHome();
    const profile = 'default';
    const reads = [
      call('profile.show', { profile }),
      call('config.get', { profile }),
      call('secret.list', { profile }),
    ];
    expect(JSON.stringify(await Promise.all(reads))).not.toMatch(/sk-|gh-|channel-/);
  });
});
