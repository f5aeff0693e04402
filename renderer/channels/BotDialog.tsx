import { type ReactNode, useState } from 'react';
import type { BotStatus } from '#shared/api/gateway.ts';
import { type Platform, PLATFORM_NAMES, platformAddress, PLATFORMS } from '#shared/gateway.ts';
import { host, useHostQuery } from '../host.ts';
import { language } from '../i18n.ts';
import { agentOptions } from '../team/store.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Input } from '../ui/Input.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Select } from '../ui/Select.tsx';
import { useSubmit } from '../ui/submit.ts';
import { setForTeam } from './actions.ts';
import { slackManifest } from './slack-manifest.ts';
import { t } from './strings.ts';

type Which = Pick<BotStatus, 'profile' | 'platform'>;

const APPS = PLATFORM_NAMES.map((value) => ({ value, label: PLATFORMS[value].label }));

function BotDialog({ initial, close }: { initial: Which; close: () => void }): ReactNode {
  const [platform, setPlatform] = useState<Platform>(initial.platform);
  const [profile, setProfile] = useState(initial.profile);
  const [tokens, setTokens] = useState<Record<string, string>>({});
  // By platform, so that changing the app never sends its token to another's address.
  const [addresses, setAddresses] = useState<Partial<Record<Platform, string>>>({});
  const saved = useHostQuery('profile.show', { profile }).data?.settings.platforms[platform].base_url;
  const typed = addresses[platform];
  const { secrets } = PLATFORMS[platform];

  const form = useSubmit(true, async () => {
    const baseUrl = typed === undefined ? undefined : typed.trim() || null;
    if (baseUrl && !platformAddress.safeParse(baseUrl).success) throw new Error(t('notAnAddress'));
    const given = secrets.map((name) => tokens[name] ?? '');
    const { bots } = await host.call('gateway.status', {});
    await host.call('gateway.connect', { profile, platform, tokens: given, baseUrl });
    if (bots.length === 0 && language() !== 'en') await setForTeam('language', language());
    close();
  });

  return (
    <FormDialog title={t('connectBot')} form={form} action={t('connect')} onClose={close}>
      <div className="grid grid-cols-2 gap-3">
        <Field label={t('app')}>
          <Select value={platform} options={APPS} onChange={setPlatform} />
        </Field>
        <Field label={t('agent')}>
          <Select value={profile} options={agentOptions()} onChange={setProfile} />
        </Field>
      </div>
      <div className="flex items-start gap-2 rounded-lg bg-well p-3">
        <p>{t(platform)}</p>
        {platform === 'slack' && <CopyButton text={slackManifest(profile)} label={t('manifest')} />}
      </div>
      {secrets.map((name, index) => (
        <Field key={name} label={t(index === 0 ? 'botToken' : 'appToken')}>
          <Input
            type="password"
            required
            value={tokens[name] ?? ''}
            onChange={(event) => setTokens({ ...tokens, [name]: event.target.value })}
          />
        </Field>
      ))}
      <Disclosure summary={t('ownServer')} open={saved !== undefined}>
        <Field label={t('address')} hint={t('addressHint')}>
          <Input
            value={typed ?? saved ?? ''}
            onChange={(event) => setAddresses({ ...addresses, [platform]: event.target.value })}
          />
        </Field>
      </Disclosure>
    </FormDialog>
  );
}

export const openBot = (initial: Which): void =>
  showOverlay((close) => <BotDialog initial={initial} close={close} />);
