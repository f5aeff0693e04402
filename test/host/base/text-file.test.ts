import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { folderWith } from '#test/support/folders.ts';
import { startTeam } from '#test/support/team.ts';

const RUSSIAN = 'Отвечай коротко и по делу, без лишних слов.';
const CHINESE = '回答要简短，先说结论，再说理由。';
const DAMAGED = Buffer.concat([Buffer.from(`# ${CHINESE}`), Buffer.from('\xff\nOLD=kept\n', 'latin1')]);

async function adaWith(files: Record<string, Buffer>) {
  const team = await startTeam(() => 'Yes.');
  const folder = folderWith(files, team.folderOf('ada'));
  return { ...team, stored: (path: string) => readFileSync(join(folder, path)) };
}

test.each([
  ['windows-1251', RUSSIAN],
  ['gbk', CHINESE],
  ['utf-16', CHINESE],
])('the persona, memory, skills and AGENTS.md reach the model from %s', async (encoding, text) => {
  const { chat, requests } = await adaWith({
    'SOUL.md': iconv.encode(`soul ${text}`, encoding),
    'memories/MEMORY.md': iconv.encode(`note ${text}`, encoding),
    'skills/brief/SKILL.md': iconv.encode(`---\ndescription: skill ${text}\n---\n${text}`, encoding),
    'workspace/AGENTS.md': iconv.encode(`rule ${text}`, encoding),
  });
  await chat('Hello');
  for (const kind of ['soul', 'note', 'skill', 'rule']) expect(requests[0]!.raw).toContain(`${kind} ${text}`);
});

test.each(['gbk', 'utf-16'])('saving a secret keeps a .env in %s as it is', async (encoding) => {
  const before = `# ${CHINESE}\r\nOLD=kept\r\n`;
  const { call, stored } = await adaWith({ '.env': iconv.encode(before, encoding) });
  await call('secret.set', { profile: 'ada', key: 'NEW', value: 'added' });
  expect(stored('.env')).toEqual(iconv.encode(`${before}NEW=added\r\n`, encoding));
});

test('a file becomes UTF-8 when its encoding cannot hold the new text', async () => {
  const { call, stored } = await adaWith({ 'config.yaml': iconv.encode(`# ${RUSSIAN}\n`, 'windows-1251') });
  await call('config.set', { profile: 'ada', values: { 'model.default': '模型' } });
  expect(stored('config.yaml').toString()).toMatch(new RegExp(`# ${RUSSIAN}.*模型`, 's'));
});

test('a file that cannot be decoded is still read, is named by the doctor, and is not written over', async () => {
  const { call, stored } = await adaWith({ '.env': DAMAGED });
  expect(await call('secret.list', { profile: 'ada' })).toEqual(['OLD']);
  const named = /\.env cannot be decoded/;
  await expect(call('secret.set', { profile: 'ada', key: 'NEW', value: 'x' })).rejects.toThrow(named);
  expect(stored('.env')).toEqual(DAMAGED);
  expect(await call('home.check', {})).toContainEqual(
    expect.objectContaining({ level: 'problem', message: expect.stringMatching(named) }),
  );
});
