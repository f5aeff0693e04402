import { Check } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { MissingKey } from '#shared/api/import-export.ts';
import { host } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { formatList } from '../ui/format.ts';
import { Input } from '../ui/Input.tsx';
import { trackSave } from '../ui/SavedField.tsx';
import { useSubmit } from '../ui/submit.ts';
import { t } from './strings.ts';

function KeyField({ missing: { key, server, agents } }: { missing: MissingKey }): ReactNode {
  const [value, setValue] = useState('');
  const [isSaved, setSaved] = useState(false);
  async function save(): Promise<void> {
    for (const profile of agents) await host.call('secret.set', { profile, key, value: value.trim() });
    setSaved(true);
  }
  const form = useSubmit(value.trim() !== '' && !isSaved, () => trackSave(save()));
  const names = formatList(agents);
  return (
    <Field
      label={key}
      hint={t(server ? 'keyForServer' : 'keyFor', { names, server: server ?? '' })}
      error={form.error}
    >
      <div className="flex gap-2">
        <Input
          type="password"
          value={value}
          onChange={(event) => {
            setValue(event.target.value);
            setSaved(false);
          }}
          onEnter={form.submit}
          onBlur={() => form.submit()}
        />
        <Button
          className="h-8!"
          icon={isSaved ? Check : undefined}
          busy={form.busy}
          disabled={!form.ready}
          onClick={form.submit}
        >
          {t(isSaved ? 'keySaved' : 'saveKey')}
        </Button>
      </div>
    </Field>
  );
}

/** The keys that an archive lacks. Once it is imported, each is pasted here once for all the agents that need it. */
export function MissingKeys({
  keys = [],
  isImported,
}: {
  keys?: MissingKey[];
  isImported?: boolean;
}): ReactNode {
  if (keys.length === 0) return null;
  const names = [...new Set(keys.map(({ key }) => key))].join(', ');
  return (
    <section
      aria-label={t('missingKeys')}
      className="space-y-3 rounded-lg bg-attention-soft p-3 wrap-anywhere"
    >
      <div>
        <h3 className="font-semibold text-attention">{t('missingKeys')}</h3>
        <p>{isImported ? t('pasteKeys') : t('lacksKeys', { names })}</p>
      </div>
      {isImported && keys.map((it) => <KeyField key={`${it.key} ${it.server}`} missing={it} />)}
    </section>
  );
}
