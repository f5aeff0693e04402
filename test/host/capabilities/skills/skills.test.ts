import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readSkill } from '#host/capabilities/skills/library.ts';
import { lacks } from '#test/backends/support/engines.ts';
import { SSHD, startSshd } from '#test/backends/support/sshd.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith, repositoryWith } from '#test/support/folders.ts';
import { calls, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';
import { toolBench } from '#test/support/tools.ts';

const skill = (name: string, body = 'Steps.') =>
  `---\nname: ${name}\ndescription: For ${name} jobs.\n---\n${body}\n`;
const manage = (action: string, more = {}) => calls('skill_manage', { action, name: 'greet', ...more });

test('an agent writes a skill, mends it and runs its script; later prompts list it without its body', async () => {
  const { chat, call, requests } = await startTeam(
    inTurn(
      manage('create', { content: skill('greet', 'Run the wrong script.') }),
      manage('write_file', { file_path: 'scripts/hi.sh', content: '#!/bin/sh\necho hi from the skill\n' }),
      manage('patch', { old_string: 'the wrong script', new_string: 'scripts/hi.sh $&' }),
      calls('skill_view', { name: 'greet' }),
      (request) => shell(`${/files are in (\S+):/.exec(lastText(request))![1]}/scripts/hi.sh`),
      'Done.',
    ),
  );
  const { session } = await chat('Learn to greet.');
  expect(lastText(requests[4]!)).toContain('Run scripts/hi.sh $&.');
  expect(lastText(requests[5]!)).toContain('hi from the skill');
  expect(await call('session.outdated', { profile: 'ada', session: session.id })).toEqual([]);

  await chat('Again.');
  expect(lastText(requests[7]!)).toContain('already a skill');
  expect(requests[6]!.system).toContain('- greet: For greet jobs.');
  expect(requests[6]!.system).not.toContain('hi.sh');
});

test("the skill tools stay inside a skill's folder, and keep its SKILL.md sound", async () => {
  const attempts = [
    manage('write_file', { file_path: '../../SOUL.md', content: 'Gone' }),
    calls('skill_view', { name: 'greet', file_path: 'out/config.yaml' }),
    calls('skill_view', { name: 'greet', file_path: 'logo.png' }),
    calls('skill_view', { name: 'gret' }),
    manage('create', { content: skill('../up') }),
    manage('write_file', { file_path: './SKILL.md', content: 'No front matter' }),
    manage('remove_file', { file_path: 'SKILL.md' }),
  ];
  const { chat, requests, folderOf } = await startTeam(
    inTurn({ calls: attempts.flatMap((turn) => turn.calls) }, 'Oh.'),
  );
  const folder = folderWith(
    { 'SKILL.md': skill('greet'), 'logo.png': '\0' },
    join(folderOf('ada'), 'skills/social/greet'),
  );
  symlinkSync(folderOf('ada'), join(folder, 'out'));
  await chat('Try.');
  const reasons = [
    'not inside',
    'not inside',
    'binary',
    'Did you mean "greet"',
    "not a skill's name",
    'front matter',
    'needs its',
  ];
  expect(requests[1]!.messages.slice(2).map(({ text }) => text)).toEqual(
    reasons.map((text) => expect.stringContaining(text)),
  );
  expect(readFileSync(join(folder, 'SKILL.md'), 'utf8')).toBe(skill('greet'));
});

test.each([
  ['a BOM and CRLF', '\uFEFF---\r\nname: tidy\r\ndescription: Use when: untidy\r\n---\r\nBody'],
  [
    'quotes and comments',
    '---\n# mine\nname: "tidy" # short\ndescription: \'Use when: untidy\'\n--- \nBody\n---\n',
  ],
  [
    'a folded description and no name',
    '\n---\ndescription: >\n  Use when:\n  untidy\nmetadata: { a: 1 }\n---',
  ],
])('a SKILL.md with %s reads like a clean one', (_, text) => {
  const folder = folderWith({ 'SKILL.md': text }, join(temporaryFolder(), 'tidy'));
  expect(readSkill(folder)).toMatchObject({ name: 'tidy', description: 'Use when: untidy', problem: null });
});

test('a broken skill is shown with its line and kept from the agent, and a bundled one can be made its own', async () => {
  const { chat, call, requests, folderOf } = await startTeam(() => 'Hello.');
  folderWith({ 'skills/bad/SKILL.md': '---\nname: bad\ndescription: [1]\n---\n' }, folderOf('ada'));
  const named = { profile: 'ada', name: 'research' };
  await expect(call('skill.delete', named)).rejects.toThrow('switched off');
  await expect(call('skill.edit', { ...named, text: skill('research'), textWas: '' })).rejects.toThrow(
    'elsewhere',
  );
  await call('skill.edit', { ...named, text: skill('research') });
  await call('skill.enable', { profile: 'ada', name: 'debugging', enabled: false });
  await chat('Hello.');
  expect(requests[0]!.system).toContain('- research: For research jobs.');
  expect(requests[0]!.system).not.toMatch(/- bad|- debugging/);
  const broken = (await call('skill.list', { profile: 'ada' })).filter(({ problem }) => problem);
  expect(broken).toMatchObject([{ name: 'bad', problem: { en: expect.stringContaining('line 3') } }]);

  const { trash } = await call('skill.delete', named);
  expect(readFileSync(join(trash, 'SKILL.md'), 'utf8')).toBe(skill('research'));
  expect(await call('skill.show', named)).toMatchObject({ path: null });
});

test('skills are added from a git repository or a folder, without links and without replacing any unasked', async () => {
  const { call, cli, folderOf } = await startTeam(() => '');
  const { path: repository, commit } = repositoryWith({
    'skills/one/SKILL.md': skill('one'),
    'skills/one/references/notes.md': 'Notes',
    '.claude/skills/two/SKILL.md': skill('two'),
    'skills/bad/SKILL.md': 'Nothing',
  });
  symlinkSync(join(folderOf('ada'), 'SOUL.md'), join(repository, 'skills/one/link'));
  commit();

  const add = (source: string) => call('skill.add', { profile: 'ada', source });
  expect(await add(pathToFileURL(repository).href)).toMatchObject({
    added: ['two', 'one'],
    skipped: [{ name: 'bad' }],
  });
  expect((await call('skill.show', { profile: 'ada', name: 'one' })).files).toEqual(['references/notes.md']);
  expect(existsSync(join(folderOf('ada'), 'skills/one/link'))).toBe(false);

  folderWith({ 'skills/one/SKILL.md': skill('one', 'Newer.') }, repository);
  expect(await add(join(repository, 'skills/one'))).toMatchObject({ added: [], skipped: [{ name: 'one' }] });
  await cli.text(['-p', 'ada', 'skills', 'add', '--replace', 'skills/one'], { cwd: repository });
  expect(await cli.text(['-p', 'ada', 'skills', 'show', 'one'])).toContain('Newer.');

  await expect(add(`${pathToFileURL(repository).href}-gone`)).rejects.toThrow('could not fetch');
  await expect(add('--help')).rejects.toThrow('neither a folder nor a git URL');
  await expect(add(temporaryFolder())).rejects.toThrow('no SKILL.md');
});

test('a skill or a memory that is saved by hand is announced to the app', async () => {
  const { events, folderOf } = await startTeam(() => '');
  const announced = () => events.filter(({ type }) => type === 'profiles.changed').length;
  // The first is the watcher saying that it is ready.
  await expect.poll(announced).toBeGreaterThan(0);
  for (const file of ['memories/USER.md', 'skills/a/SKILL.md']) {
    const before = announced();
    folderWith({ [file]: skill('a') }, folderOf('ada'));
    await expect.poll(announced).toBeGreaterThan(before);
  }
});

test.skipIf(lacks(SSHD))("a skill's scripts are brought to a shell that is reached over SSH", async () => {
  const sshd = await startSshd();
  onTestFinished(() => sshd.stop());
  const { tool, sh, home } = await toolBench(`terminal: ${JSON.stringify(sshd.settings)}`);
  await tool('skill_manage', { action: 'create', name: 'greet', content: skill('greet') });
  const script = {
    file_path: "scripts/it's 你好.sh",
    content: '#!/bin/sh\necho "hi over $SSH_CONNECTION"\n',
  };
  await tool('skill_manage', { action: 'write_file', name: 'greet', ...script });
  const [, folder] = /files are in (\S+) \(a copy/.exec((await tool('skill_view', { name: 'greet' })).text)!;
  expect(folder).not.toContain(home);
  expect(await sh(`"${folder}/${script.file_path}"`)).toContain('hi over');
});

test('a skill from a folder under ~ that is switched off stays off when it is renamed', async () => {
  const { call } = await startTeam(() => '');
  const text = (name: string) => `---\nname: ${name}\ndescription: Tidies up.\n---\n`;
  vi.stubEnv('HOME', folderWith({ 'my-skills/tidy/SKILL.md': text('tidy') }));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await call('skill.add', { profile: 'ada', source: '~/my-skills' })).added).toEqual(['tidy']);
  await call('skill.enable', { profile: 'ada', name: 'tidy', enabled: false });
  const renamed = await call('skill.edit', { profile: 'ada', name: 'tidy', text: text('neat') });
  expect(renamed).toMatchObject({ name: 'neat', enabled: false });
});
