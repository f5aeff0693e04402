// Finds where in the tour's job a request is, and answers with the next move.
import { IN_CHAT, IN_TASK, OFF_SCRIPT, WAITING } from '#resources/tour/asides.ts';
import { goal } from '#resources/tour/goal.ts';
import { CHECK_QUOTES, checkQuotes, type Seen, stages } from '#resources/tour/job.ts';
import type { Language } from '#shared/desktop.ts';
import type { ScriptedMessage, ScriptedRequest, Speech } from './script.ts';

function seenIn(messages: ScriptedMessage[], sources: string, language: Language): Seen {
  const results = messages.filter(({ role }) => role === 'tool');
  const calls = messages
    .flatMap((message) => message.calls ?? [])
    .map((call, position) => ({ ...call, result: results[position]?.text ?? '' }));
  return {
    sources,
    say: (en, zh) => ({ en, zh })[language],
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

const languageOf = (text = ''): Language => (/\p{Script=Han}/u.test(text) ? 'zh' : 'en');

const block = (reason: string): Speech => ({
  text: reason,
  calls: [{ name: 'kanban_block', args: { reason } }],
});

export function play({ messages, tools }: ScriptedRequest, sources: string): Speech {
  // The goal is given in the app's language, and each task and subagent takes that of its first line.
  const [heading = ''] = messages[0]?.text.split('\n') ?? [];
  const language = languageOf(heading);
  const seen = seenIn(messages, sources, language);
  const made = messages.flatMap(({ calls }) => calls?.[0]?.name ?? []);
  if (heading.startsWith(CHECK_QUOTES[language]) && seen.heard.includes('\n\n## Context'))
    return checkQuotes[made.length]?.(seen) ?? { text: OFF_SCRIPT[language] };

  const asked = languageOf(messages.findLast(({ role }) => role === 'user')?.text);
  if (!heading.startsWith('# Task ') || !tools.includes('kanban_block')) return { text: IN_CHAT[asked] };

  const moves = [goal, ...stages].find(({ title }) => heading.endsWith(title[language]))?.moves;
  if (!moves) return block(IN_TASK[asked]);
  if (made.at(-1) === 'delegate_task' && !seen.heard.includes('## Subagent '))
    return { text: WAITING[language] };
  // After a comment or a reopening there is nothing left but to finish again.
  return moves[Math.min(made.length, moves.length - 1)]?.(seen) ?? block(OFF_SCRIPT[language]);
}
