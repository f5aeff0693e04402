import { createInterface } from 'node:readline';
import type { InboxItem } from '#shared/inbox.ts';
import { phraseOf } from '#shared/refusal.ts';
import type { Cli } from '../action.ts';
import { note, say } from '../output.ts';
import { questionText } from '../question.ts';
import { transcriptText } from '../transcript.ts';
import { answerApproval, approvalPrompt } from './approve.ts';
import { listenWhileDelegating } from './delegating.ts';
import { streamChat } from './stream.ts';
import { resumeCommand } from './turn.ts';

const RECALLED_MESSAGES = 4;

/** A chat at the terminal, until Ctrl-D. Lines typed during a turn wait for its end, unless only subagents are at work. */
export async function converse(
  cli: Cli,
  profile: string,
  resumed: string | undefined,
  project?: string,
): Promise<void> {
  const agent = await cli.call('profile.show', { profile });
  const model = agent.model ?? agent.runtime;
  if (resumed) {
    const { messages } = await cli.call('session.show', { profile, session: resumed });
    say(`${transcriptText(profile, messages.slice(-RECALLED_MESSAGES))}\n`);
  }
  say(`Chatting with ${profile}${model ? ` on ${model}` : ''}. Ctrl-C stops a turn; Ctrl-D leaves.\n`);

  const stream = streamChat(cli, profile, resumed, project);
  let session = resumed;
  let turn: Promise<string> | undefined;
  let approval: InboxItem | undefined;

  async function stop(): Promise<void> {
    const running = await turn?.catch(() => undefined);
    if (running) await cli.call('chat.stop', { profile, session: running });
  }

  async function compact(): Promise<void> {
    if (!session) return note('There is nothing to compact: the chat has not begun.');
    turn = Promise.resolve(session);
    await cli.call('chat.compact', { profile, session });
    say('Compacted.');
  }

  async function take(text: string): Promise<void> {
    try {
      if (text.trim() === '/compact') return await compact();
      turn = approval ? answerApproval(cli, approval, text).then(() => session ?? '') : stream.send(text);
      session = await turn;
      approval = undefined;
      const end = await cli.call('chat.wait', { profile, session });
      stream.endLine();
      if (end.session.error) note(end.session.error.en);
      if (end.waitingOn) say(questionText(end.waitingOn));
      if (end.waitingOn?.kind === 'approval') say(approvalPrompt((approval = end.waitingOn)));
    } catch (error) {
      note(phraseOf(error).en);
      // An answer that was not taken leaves it open, unless it has been settled elsewhere.
      approval &&= (await cli.call('inbox.list', {})).find(({ id }) => id === approval?.id);
    } finally {
      turn = undefined;
    }
  }

  cli.onInterrupt(stop);
  let open = true;
  const lines = createInterface({ input: process.stdin, output: process.stdout, prompt: '> ' });
  lines.on('SIGINT', () => (turn ? void stop() : lines.close())).on('close', () => (open = false));
  const wasPassedOn = listenWhileDelegating(cli, lines, stream, () => session);
  lines.prompt();
  for await (const line of lines) {
    if (wasPassedOn()) continue;
    if (line.trim()) {
      await take(line);
      say('');
    }
    if (open) lines.prompt();
  }
  say(session ? `\nGo on with ${resumeCommand({ profile, session })}.` : '');
}
