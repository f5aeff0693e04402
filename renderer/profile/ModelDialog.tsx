import { Plug } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import type { Connection } from '#shared/api/setup.ts';
import type { ProfileDetail } from '#shared/profile.ts';
import { providers } from '#shared/providers.ts';
import { host } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, DialogActions } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { Input } from '../ui/Input.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Select } from '../ui/Select.tsx';
import { t } from './model-strings.ts';
import { useCheck } from './useCheck.tsx';

type Slot = 'main' | 'fallback';

function ModelDialog({
  profile,
  slot,
  close,
}: {
  profile: ProfileDetail;
  slot: Slot;
  close: () => void;
}): ReactNode {
  const saved = profile.settings.model;
  const savedProvider =
    profile.provider && Object.hasOwn(providers, profile.provider) ? profile.provider : 'custom';
  const [provider, setProvider] = useState(savedProvider);
  const [baseUrl, setBaseUrl] = useState(saved.base_url ?? '');
  const [key, setKey] = useState('');
  const [model, setModel] = useState(slot === 'main' ? (saved.default ?? '') : '');
  const [models, setModels] = useState<string[]>([]);
  const listId = useId();

  const mayHaveKey =
    providers[provider]?.needsKey || (provider === savedProvider && baseUrl === saved.base_url);
  const untyped: Connection['key'] = mayHaveKey
    ? { from: 'profile', profile: profile.name }
    : { from: 'none' };
  const connection: Connection = { provider, baseUrl, key: key ? { from: 'typed', value: key } : untyped };

  const test = useCheck([connection, model], async () => {
    if (model.trim()) return host.call('model.test', { connection, model }).then(() => t('works'));
    const found = await host.call('model.list', { connection });
    setModels(found);
    return t('listed', { count: found.length });
  });
  const save = useCheck([connection, model], async () => {
    await host.call('model.save', { profile: profile.name, connection, model, slot });
    close();
    return '';
  });

  function choose(next: string): void {
    setProvider(next);
    for (const clear of [setBaseUrl, setKey, setModel]) clear('');
    setModels([]);
  }

  return (
    <Dialog title={t(slot === 'main' ? 'connect' : 'addFallback')} onClose={close}>
      <Field label={t('provider')}>
        <Select
          value={provider}
          onChange={choose}
          options={Object.entries(providers).map(([value, { label }]) => ({ value, label }))}
        />
      </Field>
      <Field label={t('address')}>
        <Input
          value={baseUrl}
          placeholder={providers[provider]?.baseUrl ?? 'http://127.0.0.1:8000/v1'}
          onChange={(event) => setBaseUrl(event.target.value)}
        />
      </Field>
      <Field label={t('key')} hint={t(mayHaveKey ? 'keyKept' : 'keyOptional')}>
        <Input type="password" value={key} onChange={(event) => setKey(event.target.value)} />
      </Field>
      <Field label={t('modelId')}>
        <Input
          list={listId}
          value={model}
          onChange={(event) => setModel(event.target.value)}
          onEnter={save.run}
        />
        <datalist id={listId}>
          {models.map((id) => (
            <option key={id} value={id} />
          ))}
        </datalist>
      </Field>
      {save.outcome || test.outcome}
      <DialogActions>
        <Button icon={Plug} busy={test.busy} onClick={test.run}>
          {t(model.trim() ? 'test' : 'list')}
        </Button>
        <Button variant="primary" busy={save.busy} disabled={!model.trim()} onClick={save.run}>
          {t('save')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

export const chooseModel = (profile: ProfileDetail, slot: Slot): void =>
  showOverlay((close) => <ModelDialog profile={profile} slot={slot} close={close} />);
