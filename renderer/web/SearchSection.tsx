import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { SEARCH_SERVICES, type SearchService } from '#shared/web.ts';
import { host, useHostQuery } from '../host.ts';
import { changeSetting } from '../profile/config.ts';
import { SettingField } from '../profile/SettingField.tsx';
import { useSettingsCheck } from '../profile/useSettingsCheck.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { SavedField } from '../ui/SavedField.tsx';
import { Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { Loaded } from '../ui/States.tsx';
import { t } from './strings.ts';

const OPTIONS = Object.entries(SEARCH_SERVICES).map(([value, { label }]) => ({ value, label }));

function ServiceForm({ profile, service }: { profile: ProfileDetail; service: SearchService }): ReactNode {
  const { secret, url } = SEARCH_SERVICES[service];
  const check = useSettingsCheck(profile, 'web', async () => {
    const [first] = await host.call('web.testSearch', { profile: profile.name });
    return first ? t('found', { title: first.title }) : t('foundNothing');
  });
  return (
    <>
      {secret && (
        <SavedField
          secret
          label={t('key')}
          hint={t(profile.secrets.includes(secret) ? 'keySaved' : 'keyHint')}
          value=""
          save={(value) => host.call('secret.set', { profile: profile.name, key: secret, value })}
        />
      )}
      <SettingField
        profile={profile}
        setting={`web.${service}_url`}
        label={t('address')}
        hint={t(url ? 'proxyHint' : 'searxngHint')}
        placeholder={url ?? 'http://localhost:8080'}
      />
      <Button icon={Search} className="self-start" busy={check.busy} onClick={check.run}>
        {t('test')}
      </Button>
      {check.outcome}
    </>
  );
}

export function SearchSection({ profile }: { profile: ProfileDetail }): ReactNode {
  const query = useHostQuery('web.status', { profile: profile.name }, ['profiles.changed']);
  return (
    <Section title={t('search')} hint={t('searchHint')}>
      <Loaded query={query}>
        {({ search }) => (
          <>
            <Field label={t('service')}>
              <Select
                value={search ?? ''}
                options={OPTIONS}
                placeholder={t('chooseService')}
                onChange={(service) => changeSetting(profile.name, 'web.backend', service)}
              />
            </Field>
            {search && <ServiceForm key={search} profile={profile} service={search} />}
          </>
        )}
      </Loaded>
    </Section>
  );
}
