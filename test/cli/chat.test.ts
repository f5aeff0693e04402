import { expect, test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import type { Session } from '#shared/session.ts';
import { commandLineWithModel } from '#test/support/cli.ts';

const asksFirst: Script = ({ step, messages }) =>
  step === 0
    ? { calls: [{ name: 'clarify', args: { question: 'Which city?', choices: ['Oslo', 'Lima'] } }] }
    : `Noted: ${messages.at(-1)?.text}`;

test('a chat is stored, resumed, shown and deleted', async () => {
  const { troupe } = await commandLineWithModel(({ messages }) => `Seen ${messages.length}.\u001B[2J`);

  const { session, reply } = await troupe.json<{ session: string; reply: string }>(['chat', '-q', 'First']);
  expect(reply).toBe('Seen 1.\u001B[2J');
  expect(await troupe.text(['chat', '--resume', session], { stdin: 'Second\n' })).toBe('Seen 3.\n');

  expect(await troupe.json<Session[]>(['sessions', 'list'])).toMatchObject([{ id: session, title: 'First' }]);
  expect(await troupe.text(['sessions', 'show', session])).toContain('me:\n  Second\n\ndefault:\n  Seen 3.');
  await troupe.text(['sessions', 'delete', session]);
  expect(await troupe.json(['sessions', 'list'])).toEqual([]);
});

test('a turn parked on a question prints it with the command that answers it', async () => {
  const { troupe } = await commandLineWithModel(asksFirst);

  const printed = await troupe.text(['chat', '-q', 'Book a trip']);

  expect(printed).toContain('Which city?\n  - Oslo\n  - Lima');
  const [, id = ''] = /troupe inbox answer (\S+) TEXT/.exec(printed) ?? [];
  expect(await troupe.text(['inbox', 'answer', id, 'Lima'])).toMatch(/^Noted: .*Lima/);
});

test('an interrupt stops the turn, even when another process is the host', async () => {
  const { troupe, model } = await commandLineWithModel(() => ({ fault: 'hang' }));
  const gateway = troupe.start(['gateway', 'run']);
  await expect.poll(() => gateway.output.stdout).toContain('running');
  const chat = troupe.start(['chat', '-q', 'Hello']);
  await expect.poll(() => model.requests.length).toBe(1);

  chat.child.kill('SIGINT');

  expect(await chat.ended).toMatchObject({ status: 1, stderr: expect.stringContaining('--resume') });
  await model.requests[0]?.closed;
});

test('on a terminal it streams, shows tools and questions, and Ctrl-C stops only the turn', async () => {
  const { troupe, model } = await commandLineWithModel((request) => {
    const last = request.messages.at(-1)?.text ?? '';
    if (request.tools.length === 0) return 'The gist.';
    if (last.includes('Count')) return { text: 'One two', fault: 'hang' };
    if (last.includes('Look'))
      return { text: 'Looking.', calls: [{ name: 'terminal', args: { command: 'echo $((6*7))' } }] };
    return last.includes('42') ? 'It is 42.' : asksFirst(request);
  });
  const chat = troupe.onTerminal(['chat']);
  const reply = async (keys: string, shown: RegExp) => {
    chat.type(keys);
    await expect.poll(chat.screen).toMatch(shown);
  };

  await reply('', />$/);
  await reply('Book a trip\r', /Which city\?\n {2}- Oslo\n {2}- Lima\s+>$/);
  await reply('Oslo\r', /Noted: .*Oslo.*\s+>$/);
  await reply('Look\r', /> Look\nLooking\.\n {2}· terminal echo \$\(\(6\*7\)\)\nIt is 42\.\s+>$/);
  await reply('/compact\r', /> \/compact\nCompacted\.\s+>$/);
  await reply('Count\r', /One two$/);
  await reply('\u0003', /> Count\nOne two\s+>$/);
  await model.requests.at(-1)?.closed;
  chat.type('\u0004');

  expect(await chat.ended).toBe(0);
  expect(chat.screen()).toContain('chat --resume');
});

test('on a terminal an approval is still asked after an answer that it does not take', async () => {
  const args = { action: 'create', schedule: 'every 1d', prompt: 'Ring', if: 'true' };
  const { troupe } = await commandLineWithModel((request) =>
    request.step === 0 ? { calls: [{ name: 'cronjob', args }] } : 'Over.',
  );
  const chat = troupe.onTerminal(['chat']);
  for (const [keys, shown] of [
    ['', />$/],
    ['Ring daily\r', /to deny it\.\s+>$/],
    ['always\r', /only be approved once[^]*>$/],
    ['y\r', /> y\n[^]*>$/],
  ] as const) {
    chat.type(keys);
    await expect.poll(chat.screen).toMatch(shown);
  }
  expect(await troupe.json(['cron', 'list'])).toHaveLength(1);
});
