import { type SyntheticEvent, useState } from 'react';
import { answerOf } from '#shared/refusal.ts';
import { say } from '../i18n.ts';

/**
 * Runs one piece of work at a time, and ignores another until it has ended. `useTransition` will not do: it stays
 * pending for as long as any other transition on the page is.
 */
export function useBusy(): [busy: boolean, start: (work: () => Promise<unknown>) => void] {
  const [busy, setBusy] = useState(false);
  function start(work: () => Promise<unknown>): void {
    if (busy) return;
    setBusy(true);
    void work().finally(() => setBusy(false));
  }
  return [busy, start];
}

export interface Submission {
  ready: boolean;
  /** For a form, a button or a key. Does nothing until the form is ready, or while it is being sent. */
  submit: (event?: SyntheticEvent) => void;
  busy: boolean;
  /** Why the last try was refused. */
  error: string | null;
}

export function useSubmit(ready: boolean, send: () => Promise<unknown>): Submission {
  const [busy, start] = useBusy();
  const [error, setError] = useState<string | null>(null);
  function submit(event?: SyntheticEvent): void {
    event?.preventDefault();
    if (!ready) return;
    start(async () => {
      setError(null);
      const answer = await answerOf(send);
      if (!answer.ok) setError(say(answer.error));
    });
  }
  return { ready, submit, busy, error };
}
