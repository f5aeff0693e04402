// What each vendor's real adapter has to do as a member of the team.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Script, ScriptedRequest } from '#host/edges/tour/scripted-model.ts';
import type { AssistantMessage } from '#shared/session.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith } from '#test/support/folders.ts';
import { processesIn } from '#test/support/processes.ts';
import { mayWrite } from '#test/support/team.ts';
import { callsIn } from '../acp-team.ts';
import { cannotRun, claude, inOrder, type Vendor, vendorsHome } from './vendors.ts';

const has = ({ raw }: ScriptedRequest, text: string) => raw.includes(text);

export function conformance(vendor: Vendor): void {
  const complete = vendor.troupe('kanban_complete', { summary: 'Done.' });

  const homeWith = (script: Script, config = '') =>
    vendorsHome(script, { ada: vendor }, { config: { ada: config } });

  async function teamWith(script: Script, config = '') {
    const home = await homeWith(script, config);
    return { ...home, ...(await home.attach()) };
  }

  describe.skipIf(cannotRun(vendor))(`${vendor.name}’s adapter`, () => {
    test('a chat has its persona, its tools and its history, and its work can be undone', async () => {
      const folder = temporaryFolder();
      const usage = { inputTokens: 1000, outputTokens: 10 };
      const team = await teamWith(
        inOrder(
          {
            ...vendor.write(join(folder, 'note.txt'), 'hello'),
            text: 'Writing it.',
            reasoning: 'A note.',
          },
          { calls: ['cat note.txt | tee copy.txt', 'echo beside'].flatMap((it) => vendor.shell(it).calls) },
          vendor.troupe('memory', { action: 'add', target: 'user', content: 'Likes teal.' }),
          'The heron is noted.',
          { text: 'Still here.', usage },
        ),
        `terminal: { cwd: ${folder} }`,
      );
      const { session } = await team.chat('Note the heron.');
      const where = { profile: 'ada', session: session.id };
      expect(session.error).toBeNull();
      const { messages } = await team.call('session.show', where);
      expect(messages[1]).toMatchObject({
        text: expect.stringContaining('Writing it.'),
        reasoning: expect.stringContaining('A note.'),
      });
      // The two commands run side by side, so either may come first.
      const [written, ...rest] = callsIn(messages);
      const commands = rest.splice(0, 2).toSorted((a, b) => a.subject.localeCompare(b.subject));
      expect([written, ...commands, ...rest]).toMatchObject([
        {
          name: 'write_file',
          result: { display: { kind: 'diff', patch: expect.stringContaining('+hello') } },
        },
        { name: 'terminal', subject: 'cat note.txt | tee copy.txt', result: { text: 'hello' } },
        { name: 'terminal', result: { text: 'beside' } },
        { name: 'memory', state: 'finished' },
      ]);
      expect(messages.at(-1)!.text).toBe('The heron is noted.');
      expect(has(team.asked()[0]!, 'I am ada.')).toBe(true);
      // OpenCode's, Gemini's and Codex's subagents, whose requests cannot be answered.
      expect(team.asked()[0]!.tools).not.toContainEqual(
        expect.toBeOneOf(['task', 'invoke_agent', 'collaboration']),
      );
      expect(await team.cli.text(['-p', 'ada', 'memory', 'list'])).toContain('Likes teal.');

      await team.chat('Are you there?', where);
      const later = (await team.call('session.show', where)).messages.slice(messages.length);
      expect(later).toMatchObject([
        { text: 'Are you there?' },
        { text: expect.stringContaining('Still here.'), usage },
      ]);
      expect(team.asked().at(-1)!.messages).toContainEqual(
        expect.objectContaining({ role: 'assistant', text: 'The heron is noted.' }),
      );
      // Claude reports the cost of the whole session, which is ten times that of this turn.
      const [first = 0, second = 0] = [messages[1], later[1]].map(
        (it) => (it as AssistantMessage).usage!.cost ?? 0,
      );
      expect(second > 0.004 && second < first / 10).toBe(vendor === claude);

      await team.cli.text(['-p', 'ada', 'sessions', 'undo', session.id]);
      expect(['note.txt', 'copy.txt'].filter((name) => existsSync(join(folder, name)))).toEqual([]);
    });

    test('a task hears a comment mid-turn, and is done only once its check passes', async () => {
      let id = '';
      let isCommented = false;
      const team = await teamWith(async (request) => {
        if (!isCommented) {
          isCommented = true;
          await team.call('task.comment', { id, body: 'Say forty-two.' });
          return vendor.shell('echo 41 > answer');
        }
        // Long enough for a comment to be put in, or for the turn to be interrupted for it.
        if (!has(request, 'Say forty-two.')) return vendor.shell('sleep 1');
        if (!has(request, 'WRONG-41') || has(request, 'echo 42')) return complete;
        return vendor.shell('echo 42 > answer');
      });
      id = await team.create({ checks: ['grep -q 42 answer || { echo WRONG-$(cat answer); exit 1; }'] });
      const { task, runs } = await team.until(id, 'done');
      expect(task.verdict).toBe('passed');
      expect(runs).toHaveLength(1);
      const { messages } = await team.call('session.show', { profile: 'ada', session: runs[0]!.session });
      const completions = callsIn(messages).filter(({ name }) => name === 'kanban_complete');
      expect(completions.map(({ result }) => result!.isError ?? false)).toEqual([true, false]);
      expect(await team.cli.text(['kanban', 'diff', id])).toContain('+42');
    });

    test('a risky command parks, outlives a SIGKILL of the host, and runs once', async () => {
      const folder = folderWith({ 'old/data.txt': 'planted' });
      const command = `rm -rf ${folder}/old; echo ran >> ${folder}/log`;
      const home = await homeWith(
        () => (existsSync(join(folder, 'log')) ? complete : vendor.shell(command)),
        mayWrite(folder),
      );
      const first = home.cli.start(['gateway', 'run']);
      await expect.poll(() => first.output.stdout + first.output.stderr).not.toBe('');
      // A client of the gateway, until that is killed.
      const team = await home.attach();
      const id = await team.create();
      await expect.poll(() => team.call('inbox.list', {})).toHaveLength(1);
      expect((await team.call('home.status', {})).host.pid).toBe(first.child.pid);
      first.child.kill('SIGKILL');
      await first.ended;

      const items = await team.call('inbox.list', {});
      expect(items).toMatchObject([{ kind: 'approval', detail: { approval: { command } } }]);
      expect(existsSync(join(folder, 'old'))).toBe(true);
      await team.call('inbox.approve', { id: items[0]!.id });
      await team.until(id, 'done');
      expect(readFileSync(join(folder, 'log'), 'utf8')).toBe('ran\n');
      expect(existsSync(join(folder, 'old'))).toBe(false);
    });

    test('a killed run resumes its session, and Stop leaves no process', async () => {
      const folder = temporaryFolder();
      const team = await teamWith(
        inOrder(
          { ...vendor.shell('echo once >> log'), text: 'Remember the heron.' },
          vendor.shell('touch first; sleep 600'),
          vendor.shell('setsid sleep 600 >/dev/null 2>&1 & touch second; sleep 600'),
        ),
      );
      writeFileSync(join(folder, 'log'), '');
      const id = await team.create({ workspace: `dir:${folder}` });
      await expect.poll(() => existsSync(join(folder, 'first'))).toBe(true);
      process.kill((await team.show(id)).runs[0]!.pid!, 'SIGKILL');

      await expect.poll(() => existsSync(join(folder, 'second'))).toBe(true);
      const resumed = team.asked()[2]!;
      expect(resumed.messages).toContainEqual(
        expect.objectContaining({ role: 'assistant', text: 'Remember the heron.' }),
      );
      expect(has(resumed, 'Interrupted, effect unknown')).toBe(true);
      expect(readFileSync(join(folder, 'log'), 'utf8')).toBe('once\n');

      expect(processesIn(folder)).not.toEqual([]);
      await team.call('task.stop', { id });
      await team.until(id, 'blocked');
      expect(processesIn(folder)).toEqual([]);
    });

    test('a task stops at its cap', async () => {
      const usage = { inputTokens: 30_000, outputTokens: 10 };
      let step = 0;
      // OpenCode says nothing of a turn's calls but the last, so they are estimated from their text.
      const command = () => `printf %040000d ${step++}`;
      const team = await teamWith(() => ({ ...vendor.shell(command()), usage }));
      const id = await team.create({ maxTokens: 50_000 });
      await team.until(id, 'blocked');
      expect(await team.call('inbox.list', {})).toMatchObject([
        { kind: 'budget', message: expect.stringContaining('approximate') },
      ]);
      const { total } = await team.call('usage.report', { by: 'task', days: 1 });
      expect(total.inputTokens).toBeGreaterThanOrEqual(50_000);
      expect(team.asked().length).toBeLessThanOrEqual(vendor.name === 'opencode' ? 5 : 3);
    });
  });
}
