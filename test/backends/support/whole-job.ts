// One task on a backend, for the places where tools, approvals, checks and undo meet.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { backendKind } from '#shared/backends.ts';
import { folderWith, textsIn } from '#test/support/folders.ts';
import { calls, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';
import type { FarSide } from './remote-side.ts';

/** Outside the workspace, and gone with the container. */
const ASIDE = '"${TMPDIR:-/tmp}/aside-$TROUPE_KANBAN_TASK"';

const parent = inTurn(
  (request) => {
    const [brief] = /(?<=^- )\/.*brief/m.exec(lastText(request))!;
    return shell(`cat ${brief} >read; ln -s /bin/sh sh; mkdir old; export KEPT=exported`);
  },
  shell('rm -r old && ./sh -c "echo $KEPT" >resumed'),
  calls('skill_view', { name: 'greet' }),
  (request) => shell(`sh ${/files are in (\S+)/.exec(lastText(request))![1]}/hello.sh >greeted`),
  calls('terminal', { command: 'read line; echo "$line" >heard', background: true }),
  (request) => {
    const [id] = /p_\w{8}/.exec(lastText(request))!;
    return {
      calls: [
        { name: 'process', args: { action: 'write', id, data: 'typed\n' } },
        { name: 'process', args: { action: 'wait', id } },
        { name: 'execute_code', args: { code: 'print(6 * 7)' } },
        { name: 'delegate_task', args: { goal: 'Help' } },
      ],
    };
  },
  'Waiting.',
  shell(`env >${ASIDE}; echo ${ASIDE}`),
  (request) => calls('kanban_complete', { summary: 'Done.', artifacts: [lastText(request).trim()] }),
);
const child = inTurn(shell('echo delegated >helped'), 'Helped.');
const script: Script = (request) => (request.messages[0]!.text === 'Help' ? child : parent)(request);

export function wholeJob(far: () => FarSide, overrides = {}): void {
  test('a task uses its tools, a skill and a subagent there, waits for a yes, is checked and is undone', async () => {
    const { settings, credentials = {} } = far();
    const config = { ada: `terminal: ${JSON.stringify({ ...settings, ...overrides })}` };
    const team = await startTeam(script, { config });
    const secrets = Object.keys(backendKind(settings.backend as string).secrets).filter(
      (key) => credentials[key],
    );
    for (const key of secrets)
      await team.call('secret.set', { profile: 'ada', key, value: credentials[key]! });
    folderWith(
      { 'SKILL.md': '---\nname: greet\ndescription: Greets.\n---\nRun it.', 'hello.sh': 'echo hello' },
      join(team.folderOf('ada'), 'skills/greet'),
    );
    const attachments = [join(folderWith({ brief: 'attached\n' }), 'brief')];
    const id = await team.create({ attachments, checks: [`test -s helped && test -s ${ASIDE}`] });

    await team.until(id, 'blocked');
    const [item] = await team.call('inbox.list', {});
    expect(item!.message).toContain('rm -r old');
    await team.call('inbox.approve', { id: item!.id });

    const { task, runs } = await team.until(id, 'done');
    expect([task.verdict, textsIn(task.workspace!)]).toEqual([
      'passed',
      {
        read: 'attached\n',
        resumed: 'exported\n',
        greeted: 'hello\n',
        heard: 'typed\n',
        helped: 'delegated\n',
      },
    ]);
    expect(team.requests.at(-1)!.messages.map(({ text }) => text)).toContainEqual(
      expect.stringMatching(/^42|^This backend has no python/),
    );
    const environment = readFileSync(runs[1]!.artifacts[0]!, 'utf8');
    expect(environment).toContain(`TROUPE_KANBAN_TASK=${id}`);
    for (const key of secrets) expect(environment).not.toContain(credentials[key]);
    await team.call('task.undo', { id });
    expect(textsIn(task.workspace!)).toEqual({});
  });
}
