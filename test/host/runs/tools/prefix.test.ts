import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '#test/support/folders.ts';
import { calls, done, inTurn, shell, startTeam } from '#test/support/team.ts';

const WIRES = ['chat_completions', 'responses', 'anthropic_messages'];

/** The bytes that a provider's cache needs unchanged: the tools, and the system prompt wherever the wire has it. */
function prefixOf(raw: string): string {
  const { tools, system, instructions, messages, input } = JSON.parse(raw);
  return JSON.stringify([tools, system ?? instructions ?? (messages ?? input)[0]]);
}

test.each(WIRES)(
  "over %s, a task's first request is under 14,000 bytes and its prefix never changes",
  async (wire) => {
    const team = await startTeam(
      inTurn(
        shell('true'),
        calls('memory', { action: 'add', target: 'memory', content: 'Tea is steamed.' }),
        calls('clarify', { question: 'Go on?' }),
        done(),
      ),
    );
    const set = (values: Record<string, string | string[]>) =>
      team.call('config.set', { profile: 'ada', values });
    // With a search service, so that every default tool is counted. No search is made.
    await set({ 'model.api_mode': wire, 'web.searxng_url': team.model.url });
    const id = await team.create();

    // The task goes on in a new process, after all that the prefix was made of has changed.
    await team.until(id, 'blocked');
    writeFileSync(join(team.folderOf('ada'), 'SOUL.md'), 'I am someone else.');
    await set({ toolsets: ['clarify'] });
    const [question] = await team.call('inbox.list', {});
    await team.call('inbox.answer', { id: question!.id, text: 'Yes.' });
    await team.until(id, 'done');

    const [first] = team.requests;
    expect(first!.tools).toEqual(
      expect.arrayContaining(['terminal', 'web_search', 'memory', 'kanban_complete']),
    );
    expect(Buffer.byteLength(first!.raw)).toBeLessThan(14_000);
    expect(prefixOf(first!.raw)).toContain('I am ada.');
    expect(team.requests.map(({ raw }) => prefixOf(raw))).toEqual(Array(4).fill(prefixOf(first!.raw)));
  },
);

test("a task reads its workspace's AGENTS.md, or else its CLAUDE.md", async () => {
  const { create, until, requests } = await startTeam(() => done());
  const folder = folderWith({ 'CLAUDE.md': '\uFEFFUse tabs.\r\n' });
  await until(await create({ workspace: `dir:${folder}` }), 'done');
  folderWith({ 'AGENTS.md': 'Use spaces.' }, folder);
  await until(await create({ workspace: `dir:${folder}` }), 'done');
  expect(requests.map(({ system }) => system.match(/^Use \w+\.$/gm))).toEqual([
    ['Use tabs.'],
    ['Use spaces.'],
  ]);
});
