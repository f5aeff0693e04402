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

/**
 * A call's answer, for as long as `subject` is what it was asked about. Where the window may lag behind what is
 * stored, `stored` gives the subject that the call will meet.
 */
export function useProbe<T>(
  subject: unknown,
  ask: () => Promise<T>,
  stored?: () => Promise<unknown>,
): Probe<T> {
  const about = JSON.stringify([subject]);
  const [probe, setProbe] = useState<{ id: symbol; about: string[]; answer?: Answer<T> }>();
  const current = probe?.about.includes(about) ? probe : undefined;

  async function run(): Promise<void> {
    const id = Symbol('probe');
    const update = (next: typeof probe): void => setProbe((latest) => (latest?.id === id ? next : latest));
    let asked = about;
    setProbe({ id, about: [about] });
    const answer = await answerOf(async () => {
      if (stored) asked = JSON.stringify([await stored()]);
      update({ id, about: [about, asked] });
      return ask();
    });
    update({ id, about: [asked], answer });
  }
  return {
    answer: current?.answer,
    busy: current !== undefined && !current.answer,
    run: () => void run(),
  };
}

export interface Check extends Omit<Probe<string>, 'answer'> {
  outcome: ReactNode;
}

/** In a short window the line may come below the fold, or under a footer. */
const bringIntoSight = (line: HTMLElement | null): void => void line?.scrollIntoView({ block: 'nearest' });

/** A probe whose answer is a line of text. `work` resolves to the words for success. */
export function useCheck(
  subject: unknown,
  work: () => Promise<string>,
  stored?: () => Promise<unknown>,
): Check {
  const { answer, busy, run } = useProbe(subject, work, stored);
  const Icon = answer?.ok ? CircleCheck : CircleAlert;
  return {
    busy,
    run,
    outcome: answer && (
      <p
        ref={bringIntoSight}
        role={answer.ok ? 'status' : 'alert'}
        className={`flex scroll-mb-20 gap-1.5 font-normal wrap-anywhere ${answer.ok ? 'text-good' : 'text-danger'}`}
      >
        <Icon className="mt-0.5" />
        {answer.ok ? answer.value : say(answer.error)}
      </p>
    ),
  };
}
