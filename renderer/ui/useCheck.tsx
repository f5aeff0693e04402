// What stands behind a button that tests something.
import { CircleAlert, CircleCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Answer, answerOf } from '#shared/refusal.ts';
import { say } from '../i18n.ts';

interface Probe<T> {
  answer?: Answer<T>;
  busy: boolean;
  run: () => void;
}

/** A call's answer, for as long as `subject` is what it was asked about. */
export function useProbe<T>(subject: unknown, ask: () => Promise<T>): Probe<T> {
  const about = JSON.stringify([subject]);
  const [probe, setProbe] = useState<{ about: string; answer?: Answer<T> }>();
  const current = probe?.about === about ? probe : undefined;
  return {
    answer: current?.answer,
    busy: current !== undefined && !current.answer,
    run() {
      setProbe({ about });
      void answerOf(ask).then((answer) =>
        setProbe((latest) => (latest?.about === about ? { about, answer } : latest)),
      );
    },
  };
}

export interface Check extends Omit<Probe<string>, 'answer'> {
  outcome: ReactNode;
}

/** A probe whose answer is a line of text. `work` resolves to the words for success. */
export function useCheck(subject: unknown, work: () => Promise<string>): Check {
  const { answer, busy, run } = useProbe(subject, work);
  const Icon = answer?.ok ? CircleCheck : CircleAlert;
  return {
    busy,
    run,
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
