import { FolderOpen, Power } from 'lucide-react';
import type { ReactNode } from 'react';
import { desktop, useDesktop } from '../desktop.ts';
import { CleanArchived } from '../files/CleanArchived.tsx';
import { attempt } from '../host.ts';
import { ImportExportSettings } from '../import-export/entrances.tsx';
import { t as importExport } from '../import-export/strings.ts';
import { reveal } from '../paths.ts';
import { t as runtimeText } from '../runtimes/strings.ts';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Switch } from '../ui/Switch.tsx';
import { Segmented } from '../ui/Tabs.tsx';
import { Checkup } from './Checkup.tsx';
import { LanguagePicker } from './LanguagePicker.tsx';
import { NetworkSettings } from './NetworkSettings.tsx';
import { prefer, THEMES } from './prefer.ts';
import { ServeLine } from './ServeLine.tsx';
import { t } from './strings.ts';
import { TeamLimits } from './TeamLimits.tsx';

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="space-y-2">
      <h2 className="caption">{title}</h2>
      <div className="divide-y rounded-lg border *:px-3.5 *:py-2.5">{children}</div>
    </section>
  );
}

function Toggle({ name }: { name: 'notifications' | 'keepAwake' | 'startAtLogin' }): ReactNode {
  const checked = useDesktop((state) => state.preferences[name]);
  return (
    <Field inline label={t(name)} hint={t(`${name}Hint`)}>
      <Switch checked={checked} onChange={(next) => prefer({ [name]: next })} />
    </Field>
  );
}

export function SettingsScreen(): ReactNode {
  const { preferences, home, tour } = useDesktop();
  return (
    <>
      <ScreenHeader title={t('title')} />
      <div className="overflow-y-auto">
        <div className="mx-auto max-w-3xl space-y-6 p-5">
          <Section title={t('appearance')}>
            <Field inline label={t('theme')}>
              <Segmented
                aria-label={t('theme')}
                value={preferences.theme}
                options={THEMES.map((value) => ({ value, label: t(value) }))}
                onChange={(theme) => prefer({ theme })}
              />
            </Field>
            <Field inline label={t('language')}>
              <LanguagePicker />
            </Field>
          </Section>
          <Section title={t('away')}>
            <Toggle name="notifications" />
            <Toggle name="keepAwake" />
            {!tour && <Toggle name="startAtLogin" />}
          </Section>
          <Section title={t('limits')}>
            <TeamLimits />
          </Section>
          {!tour && (
            <Section title={t('network')}>
              <NetworkSettings />
            </Section>
          )}
          <Section title={t('health')}>
            <CleanArchived />
            <Checkup />
          </Section>
          {!tour && (
            <Section title={runtimeText('serve')}>
              <ServeLine />
            </Section>
          )}
          <Section title={importExport('section')}>
            <ImportExportSettings />
          </Section>
          <Section title={t('troupe')}>
            <Field inline label={t('home')} hint={home}>
              <Button icon={FolderOpen} onClick={() => reveal(home)}>
                {t('reveal')}
              </Button>
            </Field>
            <Field inline label={t('quit')} hint={t('quitHint')}>
              <Button icon={Power} onClick={() => attempt(desktop.call('app.quit', {}))}>
                {t('quit')}
              </Button>
            </Field>
          </Section>
        </div>
      </div>
    </>
  );
}
