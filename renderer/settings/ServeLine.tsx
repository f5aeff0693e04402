import { type ReactNode, useState } from 'react';
import type { Launch } from '#shared/runtimes.ts';
import { asWord } from '#shared/text.ts';
import { useHostQuery } from '../host.ts';
import { t } from '../runtimes/strings.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Field } from '../ui/Field.tsx';
import { Loaded } from '../ui/States.tsx';
import { Segmented } from '../ui/Tabs.tsx';

const FORMS = {
  serveLine: ({ command, args, env }: Launch): string =>
    [
      'env',
      ...Object.entries(env).map(([name, value]) => `${name}=${asWord(value)}`),
      ...[command, ...args].map(asWord),
    ].join(' '),
  serveJson: (troupe: Launch): string => JSON.stringify({ mcpServers: { troupe } }, null, 2),
};

/** What to paste into an MCP client, so that it starts `troupe mcp serve` on this home. */
export function ServeLine(): ReactNode {
  const query = useHostQuery('runtime.mcpCommand', {});
  const [form, setForm] = useState<keyof typeof FORMS>('serveLine');
  return (
    <div className="space-y-2">
      <Field inline label={t('serveTitle')} hint={t('serveHint')}>
        <Segmented
          aria-label={t('serveTitle')}
          value={form}
          options={(['serveLine', 'serveJson'] as const).map((value) => ({ value, label: t(value) }))}
          onChange={setForm}
        />
      </Field>
      <Loaded query={query}>
        {(launch) => (
          <div className="flex items-start gap-2 rounded-md bg-well p-2">
            <code className="min-w-0 flex-1 self-center font-mono text-xs wrap-anywhere whitespace-pre-wrap">
              {FORMS[form](launch)}
            </code>
            <CopyButton text={FORMS[form](launch)} />
          </div>
        )}
      </Loaded>
    </div>
  );
}
