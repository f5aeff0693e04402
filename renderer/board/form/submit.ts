import { useState } from 'react';
import { answerOf } from '#shared/refusal.ts';
import { say } from '../../i18n.ts';

interface Submission {
  /** Does nothing until the form is ready, or while it is being sent. */
  submit: () => void;
  busy: boolean;
  error: string | null;
}

export function useSubmit(ready: boolean, send: () => Promise<unknown>): Submission {
  const [state, setState] = useState<Omit<Submission, 'submit'>>({ busy: false, error: null });
  function submit(): void {
    if (!ready || state.busy) return;
    setState({ busy: true, error: null });
    void answerOf(send).then((answer) =>
      setState({ busy: false, error: answer.ok ? null : say(answer.error) }),
    );
  }
  return { ...state, submit };
}
