// The project's dev command: its button and link, and its output while that matters.
import { CircleStop, ExternalLink, Play, ScrollText, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { concernsTask } from '../files/queries.ts';
import { perform, useHostQuery } from '../host.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { useBusy } from '../ui/submit.ts';
import { t } from './strings.ts';

/** `controls` go in a toolbar, and `output` under the changes. Both are empty for a task with no dev command. */
export function useDev(id: string): { controls?: ReactNode; output?: ReactNode } {
  const { data } = useHostQuery(
    'dev.show',
    { id },
    (event) =>
      event.type === 'projects.changed' ||
      (event.type === 'dev.changed' && event.task === id) ||
      concernsTask(id, event),
  );
  const [busy, start] = useBusy();
  const [wantsOutput, setWantsOutput] = useState(false);
  const { command, server } = data ?? {};
  if (!command && !server) return {};

  const stop = (): void => void perform('dev.stop', { id });
  const hasEnded = server?.state === 'ended';
  const controls =
    !server || hasEnded ? (
      <Button
        icon={Play}
        busy={busy}
        title={command ?? undefined}
        onClick={() => start(() => perform('dev.start', { id }))}
      >
        {t('runDev')}
      </Button>
    ) : (
      <div className="flex shrink-0 items-center">
        {server.state === 'ready' ? (
          <a
            href={server.url}
            target="_blank"
            className="flex items-center gap-1.5 px-1.5 text-accent hover:underline"
          >
            <ExternalLink /> {new URL(server.url).host}
          </a>
        ) : (
          <Button variant="ghost" busy>
            {t('starting')}
          </Button>
        )}
        <IconButton
          icon={ScrollText}
          label={t('output')}
          aria-pressed={wantsOutput}
          onClick={() => setWantsOutput(!wantsOutput)}
        />
        <IconButton icon={CircleStop} label={t('stop')} onClick={stop} />
      </div>
    );
  const output = server && (hasEnded || wantsOutput) && (
    <section aria-label={t('output')} className="shrink-0 border-t bg-well">
      <div className="flex h-8 items-center gap-2 pr-1.5 pl-3">
        <code className="mr-auto truncate text-xs text-dim">$ {server.command}</code>
        {hasEnded && (
          <span role="alert" className="shrink-0 text-danger">
            {server.exitCode ? t('devFailed', { code: server.exitCode }) : t('devEnded')}
          </span>
        )}
        <IconButton icon={X} label={t('dismiss')} onClick={hasEnded ? stop : () => setWantsOutput(false)} />
      </div>
      {/* Reversed, so that it stays scrolled to its end. */}
      <div
        tabIndex={0}
        className="flex max-h-[25vh] flex-col-reverse overflow-y-auto px-3 pb-2 -outline-offset-2"
      >
        <pre className="text-xs wrap-anywhere whitespace-pre-wrap">{server.output}</pre>
      </div>
    </section>
  );
  return { controls, output };
}
