import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CFB } from '@e965/xlsx';
import { expect, test } from 'vitest';
import { connect } from '#host/app/link/connect.ts';
import { startTour } from '#host/edges/tour/tour.ts';
import { starters } from '#resources/team/starters.ts';
import { WORKER } from '#test/support/cli.ts';

// Both languages make the same moves. Chinese also proves the wording, and file names outside ASCII.
test('the tour takes its goal through review and the merge queue to a document, owns up to its script, and leaves nothing behind', async () => {
  const headline = '扣除退款后，面包店的销售额为 1505，酸种面包卖得最好。';
  const tour = await startTour({ pace: 0 });
  const client = await connect({ home: tour.home, role: 'app', workerEntry: WORKER });
  const { call } = client;
  const settled = () => expect.poll(() => call('board.state', {})).toMatchObject({ moving: false });
  try {
    await tour.begin(client, 'zh');
    const progress = async () => (await call('goal.list', {}))[0]!.progress.done;
    for (const done of [1, 2, 3]) await expect.poll(progress, { interval: 100 }).toBeGreaterThanOrEqual(done);
    await settled();
    const tasks = await Promise.all((await call('task.list', {})).map(({ id }) => call('task.show', { id })));
    const by = (name: string) => tasks.find(({ task }) => task.assignee === name)!;
    const { path } = (await call('project.list', {}))[0]!;

    expect(await call('goal.list', {})).toMatchObject([{ phase: 'done', progress: { done: 3, total: 3 } }]);
    for (const name of ['coder', 'researcher', 'writer'])
      expect(by(name).task).toMatchObject({ verdict: 'passed', merge: { state: 'merged' } });
    expect(by('coder').runs.map(({ profile, outcome }) => `${profile} ${outcome}`)).toEqual([
      'coder completed',
      'reviewer changes_requested',
      'coder completed',
      'reviewer completed',
    ]);
    expect(await call('subagent.list', { profile: 'researcher' })).toMatchObject(
      Array.from({ length: 3 }, () => ({ state: 'SUCCEEDED' })),
    );
    expect(by('lead').task.summary).toContain(headline);
    expect(await call('task.deliverables', { id: by('lead').task.id })).toMatchObject([
      { task: by('writer').task.id, path: 'report.docx' },
    ]);
    const zip = CFB.read(readFileSync(join(path, 'report.docx')), { type: 'buffer' });
    for (const words of [headline, '柠檬挞送到时碎了。', '<w:drawing>'])
      expect(String(Buffer.from(CFB.find(zip, '/word/document.xml').content))).toContain(words);
    for (const { name, displayName, persona } of starters)
      expect(await call('profile.show', { profile: name })).toMatchObject({
        displayName: displayName.zh,
        persona: persona.zh,
      });
    for (const { task, runs } of tasks) {
      const { messages } = await call('session.show', {
        profile: task.assignee!,
        session: runs[0]!.session,
      });
      const said = messages.flatMap(({ role, text }) => (role === 'assistant' && text ? text : []));
      expect([task.title, task.summary!, ...said].filter((text) => !/\p{Script=Han}/u.test(text))).toEqual(
        [],
      );
    }

    for (const [text, words] of [
      ['What can you do?', 'scripted'],
      ['你能做什么？', '预设脚本'],
    ] as const) {
      const { id: session } = await call('chat.send', { profile: 'lead', text });
      expect((await call('chat.wait', { profile: 'lead', session })).reply).toContain(words);
    }
    const { id } = await call('task.create', { title: 'Plan my week', assignee: 'coder' });
    await settled();
    expect((await call('task.show', { id })).task).toMatchObject({ status: 'blocked' });
    expect(JSON.stringify((await call('task.show', { id })).task.waiting)).toContain('scripted');
  } finally {
    await client.close();
    await tour.close();
  }
  expect(existsSync(tour.home)).toBe(false);
});
