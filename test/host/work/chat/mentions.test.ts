import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { agentOf, calls, inTurn, lastText, startTeam } from '#test/support/team.ts';

async function chatWith(bo: Script, ada: Script = () => 'The plan is blue. Ask @bo.') {
  const team = await startTeam((request) => (agentOf(request) === 'bo' ? bo : ada)(request), {
    agents: ['ada', 'bo'],
  });
  const at = { profile: 'ada', session: (await team.chat('Make a plan.')).session.id };
  const send = (text: string, more = {}) =>
    team.call('chat.send', { ...at, text, callsMentioned: true, ...more });
  const say = (text: string, more = {}) => send(text, more).then(() => team.call('chat.wait', at));
  return { ...team, at, send, say, callers: () => team.requests.map(agentOf) };
}

test('a mentioned agent answers in the chat as itself, and only the person calls one', async () => {
  const { say, chat, call, cli, at, requests, callers } = await chatWith(() => 'Make it red, @ada.');
  expect((await say('@bo is that right?')).reply).toBe('bo: Make it red, @ada.');
  expect(requests[1]!.system).toContain('I am bo.');
  expect(requests[1]!.raw).toContain('The plan is blue.');
  expect(lastText(requests[1]!)).toBe('@bo is that right?');

  // As a bot's user or a program would send it.
  await chat('Do as @bo says.', at);
  expect(requests[2]!.raw).toContain('Make it red');
  await cli.text(['-p', 'ada', 'chat', '--resume', at.session, '-q', '@bo and now?']);
  expect(requests[3]!.raw.match(/is that right|Do as @bo/g)).toEqual(['is that right', 'Do as @bo']);
  expect(callers()).toEqual(['ada', 'bo', 'ada', 'bo']);

  expect(await call('session.list', { profile: 'bo' })).toEqual([]);
  await call('session.delete', at);
  expect(await call('session.search', { profile: 'bo', query: 'blue' })).toEqual([]);
});

test("a mentioned agent reads the chat's attachments, and can ask the person across a restart", async () => {
  let path = '';
  const team = await chatWith(
    inTurn(() => calls('read_file', { path }), calls('clarify', { question: 'Which?' }), 'Read.'),
  );
  path = await team.call('chat.attach', { ...team.at, name: 'a.txt', data: btoa('In the file') });
  const { waitingOn } = await team.say('@bo read it');
  expect(lastText(team.requests.at(-1)!)).toContain('In the file');
  await team.close();
  const { call } = await team.attach();
  await call('inbox.answer', { id: waitingOn!.id, text: 'That one.' });
  expect((await call('chat.wait', team.at)).reply).toBe('bo: Read.');
});

test('a mentioned agent can be stopped, says when it fails, and forgets a message that was taken back', async () => {
  let turn: ReturnType<Script> = { fault: 'hang' };
  const { send, say, call, at, requests, callers } = await chatWith(() => turn);
  await send('@bo my secret');
  await expect.poll(callers).toContain('bo');
  await call('chat.stop', at);
  expect(await call('chat.guests', at)).toEqual([]);
  const [asked, answer] = (await call('session.show', at)).messages.slice(-2);
  expect(answer).toMatchObject({ guest: { profile: 'bo', stopped: true } });

  turn = { status: 401 };
  const replaces = asked!.id;
  const { session } = await say('@bo hello', { replaces });
  expect(session.error).not.toBeNull();
  expect(requests.at(-1)!.raw).not.toContain('my secret');
});
