// Finds where in the tour's script a request is, and answers with the next move.
import { IN_CHAT, IN_TASK, OFF_SCRIPT, WAITING } from '#resources/tour/asides.ts';
import { READ_FEEDBACK, readFeedback } from '#resources/tour/feedback.ts';
import { goal, stages } from '#resources/tour/goal.ts';
import type { Seen } from '#resources/tour/moves.ts';
import type { Language } from '#shared/desktop.ts';
import type { ScriptedMessage, ScriptedRequest, Speech } from './script.ts';

function seenIn(messages: ScriptedMessage[], project: string, language: Language): Seen {
  const results = messages.filter(({ role }) => role === 'tool');
  const calls = messages.flatMap((message) => message.calls ?? []);
  const lastResultOf = (tool: string): string =>
    results[calls.findLastIndex(({ name }) => name === tool)]?.text ?? '';
  return {
    project,
    say: (en, zh) => ({ en, zh })[language],
    file: lastResultOf('read_file').replaceAll(/^\d+\t/gm, ''),
    heard: messages.flatMap(({ role, text }) => (role === 'assistant' ? [] : text)).join('\n'),
    output: lastResultOf('terminal'),
  };
}

const languageOf = (text = ''): Language => (/\p{Script=Han}/u.test(text) ? 'zh' : 'en');

const block = (reason: string): Speech => ({
  text: reason,
  calls: [{ name: 'kanban_block', args: { reason } }],
});

export function play({ messages, tools }: ScriptedRequest, project: string): Speech {
  // The goal is given in the app's language, and each task and subagent takes that of its first line.
  const [heading = ''] = messages[0]?.text.split('\n') ?? [];
  const language = languageOf(heading);
  const seen = seenIn(messages, project, language);
  const made = messages.flatMap(({ calls }) => calls?.[0]?.name ?? []);
  if (heading.startsWith(READ_FEEDBACK[language]) && seen.heard.includes('\n\n## Context'))
    return readFeedback[made.length]?.(seen) ?? { text: OFF_SCRIPT[language] };

  const asked = languageOf(messages.findLast(({ role }) => role === 'user')?.text);
  if (!heading.startsWith('# Task ') || !tools.includes('kanban_block')) return { text: IN_CHAT[asked] };

  const stage = stages.find(({ title }) => heading.endsWith(title[language]));
  const work = heading.endsWith(goal.title[language]) ? goal.work : stage?.work;
  if (!work) return block(IN_TASK[asked]);
  if (made.at(-1) === 'delegate_task' && !seen.heard.includes('## Subagent '))
    return { text: WAITING[language] };
  // A review starts over in each round. Work that is commented on or reopened at its end can only finish again.
  const next =
    stage && tools.includes('kanban_request_changes')
      ? stage.review[made.length % stage.review.length]
      : work[Math.min(made.length, work.length - 1)];
  return next?.(seen) ?? block(OFF_SCRIPT[language]);
}
