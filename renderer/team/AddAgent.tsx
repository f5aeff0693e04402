import { type ReactNode, useState } from 'react';
import { DEFAULT_PROFILE, isConnected } from '#shared/profile.ts';
import type { RuntimeName } from '#shared/runtimes.ts';
import { host } from '../host.ts';
import { navigate } from '../navigation.ts';
import { t as profileText } from '../profile/strings.ts';
import { offerOptions, thinksWith, useOffers } from '../runtimes/offers.ts';
import { t as runtimeText } from '../runtimes/strings.ts';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Input, Textarea } from '../ui/Input.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Select } from '../ui/Select.tsx';
import { useSubmit } from '../ui/submit.ts';
import { useTeam } from './store.ts';
import { t } from './strings.ts';

function AddAgent({ close }: { close: () => void }): ReactNode {
  const profiles = useTeam((team) => team.profiles);
  const [name, setName] = useState('');
  const [displayName, setDisplayName] = useState('');
  const [description, setDescription] = useState('');
  const [from, setFrom] = useState(profiles.find(isConnected)?.name ?? DEFAULT_PROFILE);
  const [choice, setChoice] = useState<RuntimeName | 'teammate'>('teammate');
  const runtime = choice === 'teammate' ? undefined : choice;
  const offers = useOffers().data;
  const ready = name.trim() !== '';
  const form = useSubmit(ready, async () => {
    const created = await host.call('profile.create', {
      name: name.trim(),
      displayName,
      description,
      from,
      runtime,
    });
    close();
    navigate({ screen: 'profile', profile: created.name, tab: runtime && 'model' });
  });

  return (
    <FormDialog title={t('add')} description={t('addHint')} form={form} action={t('create')} onClose={close}>
      <div className="grid grid-cols-2 gap-3">
        <Field label={t('name')} hint={t('nameHint')}>
          <Input value={name} onChange={(event) => setName(event.target.value)} />
        </Field>
        <Field label={profileText('displayName')} hint={profileText('displayNameHint')}>
          <Input
            value={displayName}
            placeholder={name}
            onChange={(event) => setDisplayName(event.target.value)}
          />
        </Field>
      </div>
      <Field label={profileText('description')} hint={profileText('descriptionHint')}>
        <Textarea
          className="min-h-14"
          value={description}
          onChange={(event) => setDescription(event.target.value)}
        />
      </Field>
      <Field label={runtimeText('runsOn')} hint={runtime && runtimeText('noKey')}>
        <Select
          value={choice}
          onChange={setChoice}
          options={[
            { value: 'teammate', label: runtimeText('likeTeammate') },
            ...offerOptions(offers),
            { value: 'custom', label: runtimeText('custom') },
          ]}
        />
      </Field>
      {!runtime && (
        <Field label={t('modelFrom')}>
          <Select
            value={from}
            onChange={setFrom}
            options={profiles.map((each) => ({
              value: each.name,
              label: `${each.displayName} · ${thinksWith(each) ?? t('noModel')}`,
            }))}
          />
        </Field>
      )}
    </FormDialog>
  );
}

export const addAgent = (): void => showOverlay((close) => <AddAgent close={close} />);
