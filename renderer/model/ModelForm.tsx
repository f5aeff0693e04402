import type { ReactNode } from 'react';
import { keyNameOf, providers } from '#shared/providers.ts';
import { host } from '../host.ts';
import { say } from '../i18n.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { Input } from '../ui/Input.tsx';
import { Select } from '../ui/Select.tsx';
import { useCheck, useProbe } from '../ui/useCheck.tsx';
import {
  blankDraft,
  connectionOf,
  keySource,
  type KnownKeys,
  type ModelDraft,
  providerName,
  testPassed,
} from './draft.ts';
import { t } from './strings.ts';

interface ModelFormProps {
  draft: ModelDraft;
  known: KnownKeys;
  onChange: (draft: ModelDraft) => void;
  /** Enter after a model's name, where no form around it takes that. With no name, Enter lists the models. */
  onEnter?: () => void;
}

function ModelList({
  ids,
  typed,
  onPick,
}: {
  ids: string[];
  typed: string;
  onPick: (id: string) => void;
}): ReactNode {
  const words = ids.includes(typed) ? '' : typed.trim().toLowerCase();
  return (
    <div
      role="group"
      aria-label={t('models')}
      className="max-h-36 overflow-y-auto rounded-md border p-1 empty:hidden"
    >
      {ids
        .filter((id) => id.toLowerCase().includes(words))
        .map((id) => (
          <button
            key={id}
            type="button"
            aria-pressed={id === typed}
            className="block w-full truncate rounded px-2 py-1 text-left font-mono text-xs -outline-offset-2 hover:bg-hover aria-pressed:bg-accent-soft"
            onClick={() => onPick(id)}
          >
            {id}
          </button>
        ))}
    </div>
  );
}

/** Provider, key and model, with a connection test. Saving is the caller's, with `connectionOf(draft, known)`. */
export function ModelForm({ draft, known, onChange, onEnter }: ModelFormProps): ReactNode {
  const connection = connectionOf(draft, known);
  const list = useProbe(connection, () => host.call('model.list', { connection }));
  const test = useCheck([connection, draft.model], () =>
    host.call('model.test', { connection, model: draft.model }).then(testPassed),
  );
  const set = (changes: Partial<ModelDraft>): void => onChange({ ...draft, ...changes });
  const provider = providers[draft.provider];
  const keyHints = {
    profile: t('keySaved'),
    environment: t('keyFound', { name: keyNameOf(draft.provider) }),
    none: t(known.saved?.provider === draft.provider ? 'keyElsewhere' : 'keyHint'),
    typed: t('keyHint'),
  };

  return (
    <div className="space-y-3.5">
      <Field label={t('provider')}>
        <Select
          value={draft.provider}
          onChange={(next) => onChange(blankDraft(next))}
          options={Object.keys(providers).map((value) => ({ value, label: providerName(value) }))}
        />
      </Field>
      {(!provider?.needsKey || draft.baseUrl !== provider.baseUrl) && (
        <Field label={t('address')}>
          <Input
            placeholder="http://127.0.0.1:8080/v1"
            value={draft.baseUrl}
            onChange={(event) => set({ baseUrl: event.target.value })}
          />
        </Field>
      )}
      <Field
        label={t(provider?.needsKey ? 'key' : 'keyOptional')}
        hint={keyHints[keySource(draft, known).from]}
      >
        <Input
          type="password"
          value={draft.key}
          onChange={(event) => set({ key: event.target.value })}
          onEnter={list.run}
        />
      </Field>
      <Field
        label={t('model')}
        hint={list.answer?.ok && list.answer.value.length === 0 && t('noModels')}
        error={list.answer?.ok === false ? say(list.answer.error) : null}
      >
        <div className="flex gap-2">
          <Input
            placeholder={t('modelPlaceholder')}
            value={draft.model}
            onChange={(event) => set({ model: event.target.value })}
            onEnter={draft.model.trim() ? onEnter : list.run}
          />
          <Button className="h-8!" busy={list.busy} onClick={list.run}>
            {t('list')}
          </Button>
          <Button className="h-8!" busy={test.busy} disabled={!draft.model.trim()} onClick={test.run}>
            {t('test')}
          </Button>
        </div>
        {list.answer?.ok && (
          <ModelList ids={list.answer.value} typed={draft.model} onPick={(model) => set({ model })} />
        )}
      </Field>
      {test.outcome}
    </div>
  );
}
