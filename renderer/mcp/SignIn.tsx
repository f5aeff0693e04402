import { LogIn } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { answerOf, type Phrase } from '#shared/refusal.ts';
import { desktop } from '../desktop.ts';
import { host } from '../host.ts';
import { say } from '../i18n.ts';
import { Button } from '../ui/Button.tsx';
import { useBusy } from '../ui/submit.ts';
import { t } from './strings.ts';

/** It can be pressed again while it waits, for a person who has closed the page. */
export function SignIn(server: { profile: string; name: string }): ReactNode {
  const [busy, start] = useBusy();
  const [state, setState] = useState<'waiting' | Phrase | null>(null);
  const latest = useRef(0);

  async function begin(): Promise<void> {
    const mine = ++latest.current;
    const opened = await answerOf(async () =>
      desktop.call('link.open', await host.call('mcp.signIn', server)),
    );
    setState(opened.ok ? 'waiting' : opened.error);
    if (!opened.ok) return;
    void answerOf(() => host.call('mcp.awaitSignIn', server)).then((answer) => {
      if (mine === latest.current) setState(answer.ok ? null : answer.error);
    });
  }

  return (
    <div className="flex flex-wrap items-center gap-2">
      <Button variant="primary" icon={LogIn} busy={busy} onClick={() => start(begin)}>
        {t('signIn', { name: server.name })}
      </Button>
      <p role="status" className={state === 'waiting' ? 'text-xs text-dim' : 'text-xs text-danger'}>
        {state === 'waiting' ? t('inBrowser') : state && say(state)}
      </p>
    </div>
  );
}
