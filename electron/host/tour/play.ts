// Finds where in the tour's job a request is, and answers with the next move.
import { IN_CHAT, IN_TASK, OFF_SCRIPT, WAITING } from '#resources/tour/asides.ts';
import { goal } from '#resources/tour/goal.ts';
import { checkQuotes, type Seen, stages } from '#resources/tour/job.ts';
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
    heard: messages.flatMap(({ role, text }) => (role === 'assistant' ? [] : text)).join('\n'),
    output: calls.findLast(({ name }) => name === 'terminal')?.result ?? '',
  };
}

const block = (reason: string): Speech => ({
  text: reason,
  calls: [{ name: 'kanban_block', args: { reason } }],
});

export function play({ messages, tools }: ScriptedRequest, sources: string): Speech {
  const seen = seenIn(messages, sources);
  const made = messages.flatMap(({ calls }) => calls?.[0]?.name ?? []);
  if (/^Check the quotes of .*\n\n## Context/.test(seen.heard))
    return checkQuotes[made.length]?.(seen) ?? { text: OFF_SCRIPT };

  const asked = messages.findLast(({ role }) => role === 'user')?.text ?? '';
  const language = /\p{Script=Han}/u.test(asked) ? 'zh' : 'en';
  const heading = /^# Task .*/.exec(seen.heard)?.[0];
  if (!heading || !tools.includes('kanban_block')) return { text: IN_CHAT[language] };

  const moves = [goal, ...stages].find(({ title }) => heading.endsWith(title))?.moves;
  if (!moves) return block(IN_TASK[language]);
  if (made.at(-1) === 'delegate_task' && !seen.heard.includes('## Subagent ')) return { text: WAITING };
  // After a comment or a reopening there is nothing left but to finish again.
  return moves[Math.min(made.length, moves.length - 1)]?.(seen) ?? block(OFF_SCRIPT);
}
