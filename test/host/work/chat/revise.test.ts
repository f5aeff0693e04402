import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { MAX_FILE_BYTES } from '#shared/api/chat.ts';
import type { Params } from '#shared/api/index.ts';
import {
  delegate,
  family,
  HANG,
  subagentsOf,
  untilStates,
} from '#test/host/capabilities/subagents/scripts.ts';
import { calls, inTurn, lastText, shell, startTeam } from '#test/support/team.ts';
import { delta } from '#test/worker/models/bench.ts';

const profile = 'ada';
const echo: Script = (request) => `Re: ${lastText(request)}`;

async function openChat(script: Script, first: Partial<Params<'chat.send'>> = {}) {
  const team = await startTeam(script);
  const { id: session } = await team.call('chat.send', { profile, text: 'First', ...first });
  const at = { profile, session };
  const messages = async () => (await team.call('session.show', at)).messages;
  return {
    ...team,
    at,
    messages,
    ended: () => team.call('chat.wait', at),
    texts: async () => (await messages()).map(({ text }) => text),
  };
}

test('an edited message replaces itself and all that followed, for the model and for search too', async () => {
  const { call, chat, at, ended, messages, texts, requests, events } = await openChat(echo);
  await ended();
  await chat('Secnod', at);
  await chat('Third', at);
  const [, reply, typo] = await messages();

  await expect(call('chat.send', { ...at, text: 'No', replaces: reply!.id })).rejects.toThrow('no longer');
  await call('chat.send', { ...at, text: 'Second', replaces: typo!.id });
  await ended();

  expect(await texts()).toEqual(['First', 'Re: First', 'Second', 'Re: Second']);
  expect(requests.at(-1)!.messages).toHaveLength(3);
  expect(events).toContainEqual({ type: 'messages.removed', ...at, from: typo!.id });
  expect(await call('session.search', { profile, query: 'Secnod' })).toEqual([]);
});

test('retry goes on after a failure, then replaces a reply, and never repeats a command', async () => {
  const answers = [{ status: 400 }, 'One', 'Two'];
  const { call, at, ended, texts, folderOf } = await openChat(
    inTurn(shell('echo ran >> log'), () => answers.shift()!),
  );
  expect((await ended()).session.error).not.toBeNull();

  await call('chat.retry', at);
  expect(await ended()).toMatchObject({ reply: 'One', session: { error: null } });
  await call('chat.retry', at);
  await ended();

  expect(await texts()).toEqual(['First', '', 'Two']);
  expect(readFileSync(join(folderOf(profile), 'workspace/log'), 'utf8')).toBe('ran\n');
});

test('an edit ends the removed turn’s subagents, and they never report', async () => {
  const { call, at, ended, messages, requests } = await openChat(
    family(
      (request) =>
        lastText(request) === 'Other' ? 'Fine.' : inTurn(delegate('a'), { status: 400 })(request),
      () => HANG,
    ),
  );
  await ended();
  await untilStates({ call }, expect.stringMatching(/STARTING|RUNNING/));

  await call('chat.send', { ...at, text: 'Other', replaces: (await messages())[0]!.id });

  expect((await ended()).reply).toBe('Fine.');
  expect(requests.at(-1)!.messages).toHaveLength(1);
  expect(await subagentsOf({ call })).toEqual([]);
  expect((await call('session.show', at)).session.title).toBe('Other');
});

test('an edit puts the to-dos back as they were, and ends the removed turn’s background commands', async () => {
  const { call, chat, at, ended, messages } = await openChat((request) => {
    const text = lastText(request);
    if (text !== 'First' && text !== 'Second') return 'Fine.';
    const list = calls('todo', { todos: [{ content: text }] });
    const start = calls('terminal', { command: `sleep 600 # ${text}`, background: true });
    return { calls: [...list.calls, ...start.calls] };
  });
  await ended();
  await chat('Second', at);

  await call('chat.send', { ...at, text: 'Other', replaces: (await messages())[3]!.id });

  expect(await call('session.todos', at)).toMatchObject([{ content: 'First' }]);
  await expect.poll(() => call('process.list', at)).toMatchObject([{ command: 'sleep 600 # First' }]);
});

test('a reply stands when another try at it fails, and an earlier one can be gone back to', async () => {
  const answers = ['One', { status: 400 }, 'Two', 'Fine.'];
  const { call, chat, at, ended, texts, messages, requests } = await openChat(() => answers.shift()!);
  await ended();
  await call('chat.retry', at);
  expect(await ended()).toMatchObject({ reply: 'One', session: { error: expect.anything() } });
  await call('chat.retry', at);
  await ended();
  const [first] = await messages();
  expect(first!.replaced).toMatchObject([{ text: 'One' }]);

  const earlier = { ...at, message: first!.id, position: 0 };
  await call('chat.useReply', earlier);
  await chat('Second', at);

  expect(await texts()).toEqual(['First', 'One', 'Second', 'Fine.']);
  expect((await messages())[0]!.replaced).toMatchObject([{ text: 'Two' }]);
  expect(requests.at(-1)!.raw).not.toContain('"Two"');
  await expect(call('chat.useReply', earlier)).rejects.toThrow('moved on');
});

test('the words of a retry are sent in place of the reply', async () => {
  const { call, at, ended, texts } = await openChat(echo);
  await ended();
  await call('chat.retry', { ...at, note: 'but shorter' });
  await ended();
  expect(await texts()).toEqual(['First', 'but shorter', 'Re: but shorter']);
});

test('a chat’s cost counts a broken request, each try and what an edit removed, once each', async () => {
  const usage = { inputTokens: 1000, outputTokens: 10 };
  const team = await startTeam(() => ({
    text: 'Words',
    usage,
    ...(team.requests.length === 1 && { fault: 'reset' }),
  }));
  const { call } = team;
  await call('config.set', { profile, values: { 'model.price.input': 10, 'model.price.output': 10 } });
  const at = { profile, session: (await team.chat('First')).session.id };
  const { id } = (await call('session.show', at)).messages[0]!;
  const expectAllCounted = async (count: number) => {
    await call('chat.wait', at);
    const { cost } = (await call('usage.report', {})).total;
    expect(await call('chat.spending', at)).toMatchObject({ calls: count, cost: expect.closeTo(cost!, 6) });
  };

  await expectAllCounted(2);
  await call('chat.retry', at);
  await expectAllCounted(3);
  await call('chat.useReply', { ...at, message: id, position: 0 });
  await expectAllCounted(3);
  await call('chat.send', { ...at, text: 'Other', replaces: id });
  await expectAllCounted(4);
});

test('a reply that was stopped is marked so, and goes on from its words', async () => {
  const { call, at, ended, messages, requests } = await openChat(
    inTurn({ text: 'Half a', fault: 'hang' }, 'thought.'),
  );
  await expect.poll(async () => (await call('session.show', at)).draft?.text).toBe('Half a');
  await call('chat.stop', at);
  await call('chat.goOn', at);

  expect((await ended()).reply).toBe('thought.');
  expect((await messages())[1]).toMatchObject({ text: 'Half a', stopped: true });
  expect(lastText(requests[1]!)).toContain('Continue from there');
});

test('a running turn refuses revision, and stopping it keeps the words so far and what was typed meanwhile', async () => {
  const { call, at, messages, texts } = await openChat(() => ({ text: 'Half a tho', fault: 'hang' }));
  await expect.poll(async () => (await call('session.show', at)).draft?.text).toBe('Half a tho');
  const replaces = (await messages())[0]!.id;

  await expect(call('chat.retry', at)).rejects.toThrow('middle of a turn');
  await expect(call('chat.compact', at)).rejects.toThrow('middle of a turn');
  await expect(call('chat.send', { ...at, text: 'Other', replaces })).rejects.toThrow('middle of a turn');
  await call('chat.send', { ...at, text: 'Wait' });
  await call('chat.stop', at);

  expect(await texts()).toEqual(['First', 'Half a tho', 'Wait']);
});

test('a compaction that fails says why, and leaves the chat as it was', async () => {
  const { call, chat, at, ended, texts } = await openChat((request) =>
    request.tools.length > 0 ? echo(request) : { status: 400, body: { error: { message: 'Not today' } } },
  );
  await ended();
  await chat('Second', at);

  await expect(call('chat.compact', at)).rejects.toThrow('Not today');
  expect((await ended()).session).toMatchObject({ state: 'idle', error: null });
  expect(await texts()).toHaveLength(4);
});

test('a compaction that is stopped does not claim to be done', async () => {
  const { call, chat, at, ended, requests } = await openChat((request) =>
    request.tools.length > 0 ? echo(request) : { fault: 'hang' },
  );
  await ended();
  await chat('Second', at);

  const outcome = call('chat.compact', at).catch(String);
  await expect.poll(() => requests).toHaveLength(3);
  await call('chat.stop', at);
  expect(await outcome).toContain('stopped before its summary');
});

test('a chat has a model of its own until that is taken away', async () => {
  const { call, chat, at, ended, requests } = await openChat(echo, { model: 'large' });
  await ended();
  await call('chat.setModel', { ...at, model: null });
  await chat('Second', at);

  expect(requests.map(({ model }) => model)).toEqual(['large', 'scripted']);
  expect(await call('chat.models', { profile })).toEqual(['scripted']);
});

test('an image alone reaches the model, and a file is copied to where the agent works', async () => {
  const images = [{ mediaType: 'image/png' as const, data: btoa('pixels') }];
  const { call, ended, requests, folderOf } = await openChat(echo, { text: '', images });
  await ended();
  expect(requests[0]!.raw).toContain(`data:image/png;base64,${btoa('pixels')}`);

  const attach = (name: string, text: string) => call('chat.attach', { profile, name, data: btoa(text) });
  const paths = [await attach('第一 份.csv', 'a'), await attach('第一 份.csv', 'b')];
  expect(paths.map((path) => readFileSync(path, 'utf8'))).toEqual(['a', 'b']);
  expect(paths[0]).toContain(join(folderOf(profile), 'workspace', 'attachments'));
  expect(statSync(await attach('largest', 'x'.repeat(MAX_FILE_BYTES))).size).toBe(MAX_FILE_BYTES);
  await expect(attach('larger', 'x'.repeat(MAX_FILE_BYTES + 3))).rejects.toThrow('too long');
  await expect(attach('notes/a.csv', 'a')).rejects.toThrow('with no folder');
  await expect(call('chat.send', { profile, text: ' ' })).rejects.toThrow('cannot be empty');
});

test('the command line tries again, goes back to an earlier reply, and goes on with one that broke off', async () => {
  const answers = ['One', { chunks: [delta({ content: 'Half a' }, 'length')] }, 'thought.'];
  const { cli, chat, requests } = await startTeam(() => answers[requests.length - 1]);
  const { id } = (await chat('First')).session;
  const sessions = (verb: string, ...rest: string[]) => ['-p', profile, 'sessions', verb, id, ...rest];

  expect(await cli.run(sessions('retry'))).toMatchObject({ status: 0, stdout: 'Half a\n' });
  expect(await cli.json(sessions('replies'))).toEqual([{ number: 1, text: 'One' }]);
  expect(await cli.refusal(sessions('replies', '--use', '2'))).toContain('no earlier reply 2');
  expect(await cli.text(sessions('replies', '--use', '1'))).toBe('One\n');
  expect(await cli.text(sessions('replies', '--use', '1'))).toBe('Half a\n');
  expect(await cli.text(sessions('continue'))).toBe('thought.\n');
});
