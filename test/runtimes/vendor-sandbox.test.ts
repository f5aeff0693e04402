// Commands under the policy of a vendor's agent, against a home folder with planted files.
import { readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withBackend } from '#backends/index.ts';
import { probeSandbox } from '#backends/sandbox/probe.ts';
import { openProfiles } from '#host/agents/profiles/profiles.ts';
import { policyFor } from '#host/workspaces/sandbox/policy.ts';
import { chatTarget } from '#host/workspaces/targets/chat-target.ts';
import { backendSpec } from '#host/workspaces/targets/target.ts';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { NO_SANDBOX, plantPerson } from '#test/support/sandbox.ts';

const PLANTED = {
  '.claude/.credentials.json': 'CLAUDE-LOGIN',
  '.claude/settings.json': '{ "statusLine": "~/.claude/status.sh" }',
  '.claude/status.sh': 'date',
  '.claude/shell-snapshots/theirs.sh': 'alias l=ls',
  '.claude/projects/-app/memory/MEMORY.md': 'Use tabs.',
  '.claude.json': '{ "mcpServers": {} }',
  '.codex/auth.json': 'CODEX-LOGIN',
};

async function run(config: string, command: string) {
  const profiles = openProfiles(folderWith({ 'config.yaml': config }), () => {});
  const [target, status] = [chatTarget(profiles, 'default'), await probeSandbox()];
  const sandbox = policyFor(profiles, target, { work: 'job', inputs: [] }, status.ok ? status.program : '');
  let output = '';
  await withBackend(
    backendSpec(profiles, { ...target, sandbox }),
    (backend) =>
      backend.start(command, { mode: 'foreground', onOutput: (chunk) => (output += String(chunk)) }).ended,
  );
  return output;
}

test.skipIf(NO_SANDBOX).each([
  ['runtime: { name: claude }', 'CLAUDE-LOGIN'],
  ['runtime: { name: codex }', 'CODEX-LOGIN'],
  ['runtime: { name: custom }', ''],
  ['toolsets: [terminal]', ''],
])('with %s, an agent reads no login but its own', async (config, login) => {
  plantPerson(PLANTED);
  expect(await run(config, 'cat ~/.claude/.credentials.json ~/.codex/auth.json 2>/dev/null')).toBe(login);
});

test.skipIf(NO_SANDBOX)(
  'it can renew its login, and can change nothing that the person’s sessions load',
  async () => {
    const person = plantPerson(PLANTED);
    const before = textsIn(join(person, '.claude'));
    const loaded =
      'settings.json settings.local.json CLAUDE.md status.sh hooks/new.sh plugins/new.json shell-snapshots/theirs.sh ../.claude.json';
    await run(
      'runtime: { name: claude }',
      `cd ~/.claude; for file in ${loaded}; do rm -f $file; echo changed > $file; done; mv hooks old
     printf RENEWED > new; mv new .credentials.json`,
    );
    expect(textsIn(join(person, '.claude'))).toEqual({ ...before, '.credentials.json': 'RENEWED' });
    expect(textsIn(person)['.claude.json']).toBe(PLANTED['.claude.json']);
  },
);

test('with the network switched off it is refused, and not given the network', async () => {
  plantPerson();
  await expect(run('runtime: { name: codex }\nterminal: { network: false }', 'true')).rejects.toThrow(
    'needs the network',
  );
});

test.skipIf(NO_SANDBOX)(
  'settings that are a link to the person’s dotfiles can be read, and not replaced',
  async () => {
    const person = plantPerson({ ...PLANTED, 'dotfiles/claude.json': 'LINKED' });
    const link = join(person, '.claude/settings.json');
    rmSync(link);
    symlinkSync('../dotfiles/claude.json', link);
    const output = await run(
      'runtime: { name: claude }',
      `cd ~/.claude; exec 2>/dev/null; cat settings.json; echo changed > settings.json; rm settings.json
     echo changed > settings.json; echo changed > status.sh; printf RENEWED > .credentials.json`,
    );
    expect(output).toBe('LINKED');
    expect(readlinkSync(link)).toBe('../dotfiles/claude.json');
    expect(textsIn(person)).toMatchObject({
      'dotfiles/claude.json': 'LINKED',
      '.claude/status.sh': 'date',
      '.claude/.credentials.json': 'RENEWED',
    });
  },
);

test.skipIf(NO_SANDBOX)('a link that it leaves in its folder opens nothing for its next run', async () => {
  plantPerson(PLANTED);
  await run('runtime: { name: claude }', 'ln -s ~/.ssh ~/.claude/keys; ln -s ~/.codex ~/.claude/todos');
  expect(
    await run(
      'runtime: { name: claude }',
      'cat ~/.claude/keys/id_ed25519 ~/.claude/todos/auth.json 2>/dev/null',
    ),
  ).toBe('');
});
