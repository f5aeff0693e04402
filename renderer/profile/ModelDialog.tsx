import { type ReactNode, useState } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { keyNameOf, providers } from '#shared/providers.ts';
import { answerOf } from '#shared/refusal.ts';
import { NO_KEY } from '#shared/settings.ts';
import { host, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { blankDraft, connectionOf, keySource, type ModelDraft } from '../model/draft.ts';
import { ModelForm } from '../model/ModelForm.tsx';
import { nameOf } from '../team/Agent.tsx';
import { useTeam } from '../team/store.ts';
import { LabelledCheckbox } from '../ui/Checkbox.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { useSubmit } from '../ui/submit.ts';
import { t } from './model-strings.ts';

interface ModelDialogProps {
  profile: ProfileDetail;
  slot: 'main' | 'fallback';
  close: () => void;
}

function savedDraft({ provider, model, settings }: ProfileDetail): ModelDraft {
  const blank = blankDraft(provider && Object.hasOwn(providers, provider) ? provider : 'custom');
  return { ...blank, baseUrl: settings.model.base_url || blank.baseUrl, model: model ?? '' };
}

const hasKey = ({ settings: { model }, provider, secrets }: ProfileDetail): boolean =>
  model.api_key ? model.api_key !== NO_KEY : secrets.includes(keyNameOf(provider ?? 'custom'));

function ModelDialog({ profile, slot, close }: ModelDialogProps): ReactNode {
  const saved = savedDraft(profile);
  const [draft, setDraft] = useState(slot === 'main' ? saved : { ...saved, model: '' });
  const known = {
    environment: useHostQuery('setup.state', {}).data?.environmentKeys ?? [],
    saved: profile.model ? { ...saved, profile: profile.name } : undefined,
  };
  const others = useTeam((team) => team.profiles).flatMap(({ name, runtime }) =>
    name === profile.name || runtime ? [] : name,
  );
  const [forAll, setForAll] = useState(false);
  const leavesKey =
    slot === 'main' && hasKey(profile) && keySource({ ...draft, key: '' }, known).from !== 'profile';
  const ready = draft.model.trim() !== '';
  const form = useSubmit(ready, async () => {
    const choice = { connection: connectionOf(draft, known), model: draft.model, slot };
    await host.call('model.save', { profile: profile.name, ...choice });
    const refusals: string[] = [];
    for (const name of forAll ? others : []) {
      const answer = await answerOf(() => host.call('model.save', { profile: name, ...choice }));
      if (!answer.ok) refusals.push(t('notFor', { name: nameOf(name), reason: say(answer.error) }));
    }
    if (refusals.length > 0) throw new Error(refusals.join('\n'));
    close();
  });

  return (
    <FormDialog
      title={t(slot === 'main' ? 'connect' : 'addFallback')}
      form={form}
      action={t('save')}
      aside={
        slot === 'main' &&
        others.length > 0 && <LabelledCheckbox label={t('forAll')} checked={forAll} onChange={setForAll} />
      }
      onClose={close}
    >
      <ModelForm draft={draft} known={known} onChange={setDraft} />
      {leavesKey && (
        <p role="note" className="text-xs wrap-anywhere text-attention">
          {t('leavesKey', { server: saved.baseUrl })}
        </p>
      )}
    </FormDialog>
  );
}

export const chooseModel = (profile: ProfileDetail, slot: ModelDialogProps['slot']): void =>
  showOverlay((close) => <ModelDialog profile={profile} slot={slot} close={close} />);
