import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GatewayStatus } from '#shared/api/gateway.ts';
import { API_KEY } from '#shared/gateway.ts';
import { DEFAULT_PROFILE, type Profile } from '#shared/profile.ts';
import { perform } from '../host.ts';
import { say } from '../i18n.ts';
import { useProfileDetail } from '../profile/config.ts';
import { SettingField } from '../profile/SettingField.tsx';
import { useTeam } from '../team/store.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Field } from '../ui/Field.tsx';
import { confirm, showOverlay } from '../ui/overlay.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { Switch } from '../ui/Switch.tsx';
import { confirmRemoval, setForTeam } from './actions.ts';
import { t } from './strings.ts';

function showKey(agent: string, key: string): void {
  showOverlay((close) => (
    <Dialog title={t('newKey', { agent })} description={t('newKeyHint')} onClose={close}>
      <div className="flex items-center justify-between gap-2 rounded-lg bg-well py-2 pr-2 pl-3">
        <code className="font-mono wrap-anywhere select-all">{key}</code>
        <CopyButton text={key} />
      </div>
    </Dialog>
  ));
}

function KeyRow({
  profile: { name: profile, displayName: agent },
  api,
}: {
  profile: Profile;
  api: GatewayStatus['api'];
}): ReactNode {
  const hasKey = api.profiles.includes(profile);
  const address = hasKey && api.url && `${api.url}${profile === DEFAULT_PROFILE ? '' : `/p/${profile}`}/v1`;
  const name = t('key', { agent });

  async function makeKey(): Promise<void> {
    if (
      hasKey &&
      !(await confirm({ title: t('replaceKey'), description: t('keyLost'), action: t('replaceKey') }))
    )
      return;
    const key = await perform('gateway.newKey', { profile });
    if (key) showKey(agent, key);
  }
  async function remove(): Promise<void> {
    if (await confirmRemoval(name, t('keyLost'))) await perform('secret.unset', { profile, key: API_KEY });
  }

  return (
    <Row title={agent} detail={address || t(hasKey ? 'hasKey' : 'noKey')}>
      {address && <CopyButton text={address} label={t('copyAddress')} />}
      {hasKey && <IconButton icon={Trash2} label={t('removeNamed', { name })} onClick={remove} />}
      <Button onClick={makeKey}>{t(hasKey ? 'replaceKey' : 'makeKey')}</Button>
    </Row>
  );
}

export function HttpApi({ status: { api, settings } }: { status: GatewayStatus }): ReactNode {
  const profiles = useTeam((team) => team.profiles);
  const { data: home } = useProfileDetail(DEFAULT_PROFILE);
  const served = profiles.filter(({ name }) => settings.multiplex_profiles || name === DEFAULT_PROFILE);
  return (
    <Section title={t('api')} hint={t('apiHint')}>
      <Field
        inline
        label={t('apiOn')}
        hint={api.url && t('listening', { url: api.url })}
        error={api.problem && say(api.problem)}
      >
        <Switch checked={settings.api.enabled} onChange={(on) => setForTeam('api.enabled', on)} />
      </Field>
      {settings.api.enabled && home && (
        <>
          <div className="w-40">
            <SettingField profile={home} setting="gateway.api.port" label={t('port')} />
          </div>
          <Disclosure summary={t('reach')}>
            {(['host', 'allowed_hosts', 'allowed_origins'] as const).map((key) => (
              <SettingField
                key={key}
                profile={home}
                setting={`gateway.api.${key}`}
                label={t(key)}
                hint={t(`${key}Hint`)}
              />
            ))}
          </Disclosure>
          <Rows>
            {served.map((profile) => (
              <KeyRow key={profile.name} profile={profile} api={api} />
            ))}
          </Rows>
        </>
      )}
    </Section>
  );
}
