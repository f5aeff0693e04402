import { CircleAlert, CircleCheck } from 'lucide-react';
import { type ReactNode, useState, useTransition } from 'react';
import { type Answer, answerOf } from '#shared/refusal.ts';
import { say } from '../i18n.ts';

interface Check {
  busy: boolean;
  run(this: void): void;
  /** The result as a line of text, until `subject` changes. */
  outcome: ReactNode;
}

/** Behind a test button. `work` resolves to the words for success, and `subject` is what it tests. */
export function useCheck(subject: unknown, work: () => Promise<string>): Check {
  const [busy, start] = useTransition();
  const [last, setLast] = useState<{ of: string; answer: Answer<string> }>();
  const of = JSON.stringify(subject);
  const answer = !busy && last?.of === of ? last.answer : undefined;
  const Icon = answer?.ok ? CircleCheck : CircleAlert;
  return {
    busy,
    run: () => start(async () => setLast({ of, answer: await answerOf(work) })),
    outcome: answer && (
      <p
        role={answer.ok ? 'status' : 'alert'}
        className={`flex gap-1.5 font-normal wrap-anywhere ${answer.ok ? 'text-good' : 'text-danger'}`}
      >
        <Icon className="mt-0.5" />
        {answer.ok ? answer.value : say(answer.error)}
      </p>
    ),
  };
}
