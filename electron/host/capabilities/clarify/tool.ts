import { ask } from '#host/runs/ask.ts';
import type { HostTools } from '#host/runs/tool.ts';
import type { clarifyTools as declarations } from '#shared/tools/clarify.ts';

export const clarifyTools: HostTools<typeof declarations> = {
  clarify(context, { question, choices }) {
    const asked = ask(context, { kind: 'question', message: question, choices, detail: {} });
    if (asked === 'awaiting') return asked;
    const { answer: text } = asked;
    if (text !== null) return { text, display: { kind: 'answer', text, question } };
    return { text: 'The person gave no answer. Follow any comment of theirs, or your own judgement.' };
  },
};
