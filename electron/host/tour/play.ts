// Finds where in the tour's job a request is, and answers with the next move.
import { IN_CHAT, IN_TASK, OFF_SCRIPT } from '#resources/tour/asides.ts';
import { type Seen, stages } from '#resources/tour/job.ts';
import type { ScriptedMessage, ScriptedRequest, Speech } from './script.ts';

function seenIn(messages: ScriptedMessage[], sources: string): Seen {
  const results = messages.filter(({ role }) => role === 'tool');
  const calls = messages
    .flatMap((message) => message.calls ?? [])
    .map((call, position) => ({ ...call, result: results[position]?.text ?? '' }));
  return {
    sources,
    handed: messages[0]?.text.match(/(?<=^- ).+/gm) ?? [],
    files: calls
      .filter(({ name }) => name === 'read_file')
      .map((call) => ({
        path: (JSON.parse(call.arguments) as { path: string }).path,
        text: call.result.replaceAll(/^\d+\t/gm, ''),
      })),
    output: calls.findLast(({ name }) => name === 'terminal')?.result ?? '',
  };
}

const block = (reason: string): Speech => ({
  text: reason,
  calls: [{ name: 'kanban_block', args: { reason } }],
});

export function play({ messages, tools, step }: ScriptedRequest, sources: string): Speech {
  const asked = messages.findLast(({ role }) => role === 'user')?.text ?? '';
  const language = /\p{Script=Han}/u.test(asked) ? 'zh' : 'en';
  const heading = /^# Task .*/.exec(messages[0]?.text ?? '')?.[0];
  if (!heading || !tools.includes('kanban_block')) return { text: IN_CHAT[language] };

  const moves = stages.find(({ title }) => heading.endsWith(title))?.moves;
  if (!moves) return block(IN_TASK[language]);
  // After a comment or a reopening there is nothing left but to finish again.
  const next = moves[Math.min(step, moves.length - 1)];
  return next?.(seenIn(messages, sources)) ?? block(OFF_SCRIPT);
}
