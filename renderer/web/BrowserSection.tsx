import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { perform, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { SettingField } from '../profile/SettingField.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { Input } from '../ui/Input.tsx';
import { confirm } from '../ui/overlay.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { Loaded } from '../ui/States.tsx';
import { useBusy } from '../ui/submit.ts';
import { Switch } from '../ui/Switch.tsx';
import { t } from './strings.ts';

function SignIn({ profile }: { profile: string }): ReactNode {
  const [url, setUrl] = useState('');
  const [busy, start] = useBusy();
  function open(): void {
    if (!url.trim()) return;
    start(async () => {
      if (await perform('browser.signIn', { profile, url })) setUrl('');
    });
  }
  return (
    <Field label={t('signInAt')} hint={t(busy ? 'signingIn' : 'signInHint')}>
      <div className="flex gap-2">
        <Input
          placeholder="example.com"
          value={url}
          onChange={(event) => setUrl(event.target.value)}
          onEnter={open}
        />
        <Button busy={busy} disabled={!url.trim()} onClick={open}>
          {t('signIn')}
        </Button>
      </div>
    </Field>
  );
}

function Sites({ profile, sites }: { profile: string; sites: string[] }): ReactNode {
  async function forget(site?: string): Promise<void> {
    const title = site ? t('forget', { site }) : t('forgetAll');
    if (await confirm({ title, description: t('forgetHint'), action: t('forgetAction'), danger: true })) {
      await perform('browser.forget', { profile, site });
    }
  }
  return (
    <div className="flex flex-col gap-1.5">
      <h3 className="font-medium">{t('sites')}</h3>
      <div className="max-h-64 overflow-y-auto">
        <Rows>
          {sites.map((site) => (
            <Row key={site} title={site}>
              <IconButton icon={Trash2} label={t('forget', { site })} onClick={() => forget(site)} />
            </Row>
          ))}
        </Rows>
      </div>
      <Button className="self-start" onClick={() => forget()}>
        {t('forgetAll')}
      </Button>
    </div>
  );
}

export function BrowserSection({ profile }: { profile: ProfileDetail }): ReactNode {
  const { name } = profile;
  const query = useHostQuery('web.status', { profile: name }, ['profiles.changed']);
  const toolsets = useHostQuery('toolset.list', { profile: name }, ['profiles.changed']).data;
  const { enabled = false, needs } = toolsets?.find((toolset) => toolset.name === 'browser') ?? {};
  return (
    <Section title={t('browser')} hint={t('browserHint')}>
      <Loaded query={query}>
        {({ browser, sites }) => (
          <>
            <Field inline label={t('useBrowser')} error={enabled && needs ? say(needs) : null}>
              <Switch
                checked={enabled}
                onChange={(on) => perform('toolset.switch', { profile: name, names: ['browser'], on })}
              />
            </Field>
            {enabled && (
              <SettingField
                profile={profile}
                setting="browser.executable"
                label={t('program')}
                hint={t('programHint')}
                placeholder={browser ?? undefined}
              />
            )}
            {enabled && browser && <SignIn profile={name} />}
            {sites.length > 0 && <Sites profile={name} sites={sites} />}
          </>
        )}
      </Loaded>
    </Section>
  );
}
