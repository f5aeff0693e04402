import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '#host/app/link/connect.ts';
import { startTour } from '#host/edges/tour/tour.ts';
import { starters } from '#resources/team/starters.ts';
import { WORKER } from '#test/support/cli.ts';

test.each([
  ['en', '5 of 5 entries quote their source exactly', ': both quotes are exact'],
  ['zh', '5 个条目中有 5 个的引文与原文完全一致', '：两处引文均与原文一致'],
] as const)(
  'the tour works its goal in %s through real workers and subagents, owns up to its script, and leaves nothing behind',
  async (language, verdict, exact) => {
    const tour = await startTour({ pace: 0 });
    const client = await connect({ home: tour.home, role: 'app', workerEntry: WORKER });
    const { call } = client;
    const settled = () => expect.poll(() => call('board.state', {})).toMatchObject({ moving: false });
    try {
      await tour.begin(client, language);
      await settled();
      const tasks = await Promise.all(
        (await call('task.list', {})).map(({ id }) => call('task.show', { id })),
      );
      const by = (name: string) => tasks.find(({ task }) => task.assignee === name)!;
      const fileOf = (name: string, file: string) =>
        readFileSync(join(by(name).task.workspace!, file), 'utf8');

      expect(tasks.map(({ task }) => task.status)).toEqual(['done', 'done', 'done', 'done']);
      for (const name of ['researcher', 'writer', 'reviewer']) expect(by(name).task.verdict).toBe('passed');
      expect(new Set(tasks.map(({ runs }) => runs[0]!.pid)).size).toBe(4);
      expect(await call('goal.list', {})).toMatchObject([{ phase: 'done', progress: { done: 3, total: 3 } }]);
      expect(by('lead').task.summary).toContain(verdict);
      expect(await call('subagent.list', { profile: 'reviewer' })).toMatchObject(
        starters.map(() => ({ state: 'SUCCEEDED' })),
      );
      for (const { name, displayName, persona } of starters) {
        expect(fileOf('researcher', 'notes.md')).toContain(persona[language].split('\n')[0]);
        expect(fileOf('writer', 'guide.md')).toContain(persona[language].split('\n')[0]);
        expect(fileOf('reviewer', 'review.md')).toContain(`${displayName[language]}${exact}`);
        expect(await call('profile.show', { profile: name })).toMatchObject({
          displayName: displayName[language],
          persona: persona[language],
        });
      }
      for (const { task, runs } of tasks) {
        const { messages } = await call('session.show', {
          profile: task.assignee!,
          session: runs[0]!.session,
        });
        const said = messages.flatMap(({ role, text }) => (role === 'assistant' ? text : []));
        const isForeign = (text: string) => /\p{Script=Han}/u.test(text) !== (language === 'zh');
        expect([task.title, task.summary!, ...said].filter(isForeign)).toEqual([]);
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
  },
);
