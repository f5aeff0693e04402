import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { perform, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { Button } from '../ui/Button.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { Loaded } from '../ui/States.tsx';
import { Switch } from '../ui/Switch.tsx';
import { changeSetting } from './config.ts';
import { t } from './strings.ts';
import { describeToolset } from './toolset-strings.ts';

export function ToolsTab({ profile }: { profile: ProfileDetail }): ReactNode {
  const query = useHostQuery('toolset.list', { profile: profile.name }, ['profiles.changed']);

  return (
    <Section title={t('tools')} hint={t('toolsHint')}>
      <Loaded query={query}>
        {(all) => (
          <Rows>
            {all.map((toolset) => {
              const { title, detail } = describeToolset(toolset);
              const needs = toolset.needs && (
                <p className={`text-xs ${toolset.enabled ? 'text-attention' : 'text-dim'}`}>
                  {say(toolset.needs)}
                </p>
              );
              return (
                <Row key={toolset.name} title={title} detail={detail} below={needs}>
                  <Switch
                    aria-label={title}
                    checked={toolset.enabled}
                    onChange={(on) =>
                      perform('toolset.switch', { profile: profile.name, names: [toolset.name], on })
                    }
                  />
                </Row>
              );
            })}
          </Rows>
        )}
      </Loaded>
      {profile.settings.toolsets && (
        <Button className="self-start" onClick={() => changeSetting(profile.name, 'toolsets', null)}>
          {t('defaultTools')}
        </Button>
      )}
    </Section>
  );
}
