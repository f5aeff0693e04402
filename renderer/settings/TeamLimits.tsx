import { type ReactNode, useState } from 'react';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { perform, useHostQuery } from '../host.ts';
import { Field } from '../ui/Field.tsx';
import { Input } from '../ui/Input.tsx';
import { Loaded } from '../ui/States.tsx';
import { t } from './strings.ts';

const LIMITS = ['max_in_progress', 'max_in_progress_per_profile', 'failure_limit'] as const;

function Limit({ name, saved }: { name: (typeof LIMITS)[number]; saved: number | undefined }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const isValid = typed === null || /^\s*([1-9]\d{0,5})?\s*$/.test(typed);

  async function save(): Promise<void> {
    if (typed === null || !isValid) return;
    await perform('config.set', {
      profile: DEFAULT_PROFILE,
      values: { [`kanban.${name}`]: Number(typed) || null },
    });
    setTyped(null);
  }

  return (
    <Field inline label={t(name)} hint={t(`${name}Hint`)} error={isValid ? null : t('notACount')}>
      <Input
        inputMode="numeric"
        className="w-20! text-right"
        value={typed ?? saved ?? ''}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={save}
        onEnter={save}
      />
    </Field>
  );
}

export function TeamLimits(): ReactNode {
  const home = useHostQuery('profile.show', { profile: DEFAULT_PROFILE }, ['profiles.changed']);
  return (
    <Loaded query={home}>
      {({ settings }) => LIMITS.map((name) => <Limit key={name} name={name} saved={settings.kanban[name]} />)}
    </Loaded>
  );
}
