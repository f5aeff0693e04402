import type { ReactNode } from 'react';
import type { Toolset } from '#shared/api/toolsets.ts';
import type { ProfileDetail } from '#shared/profile.ts';
import { perform, useHostQuery } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Loaded } from '../ui/States.tsx';
import { Switch } from '../ui/Switch.tsx';
import { Row, Rows, Section } from './Section.tsx';
import { t } from './strings.ts';
import { describeToolset } from './toolset-strings.ts';

export function ToolsTab({ profile }: { profile: ProfileDetail }): ReactNode {
  const query = useHostQuery('toolset.list', { profile: profile.name }, ['profiles.changed']);
  const chosen = profile.settings.toolsets;
  const save = (toolsets: string[] | null): unknown =>
    perform('config.set', { profile: profile.name, values: { toolsets } });

  function toggle(all: Toolset[], name: string, on: boolean): void {
    // From the stored list where there is one: it may name toolsets that are not listed here.
    const now = chosen ?? all.filter(({ enabled }) => enabled).map((toolset) => toolset.name);
    save([...now.filter((other) => other !== name), ...(on ? [name] : [])]);
  }

  return (
    <Section title={t('tools')} hint={t('toolsHint')}>
      <Loaded query={query}>
        {(all) => (
          <Rows>
            {all.map((toolset) => {
              const { title, detail } = describeToolset(toolset);
              return (
                <Row key={toolset.name} title={title} detail={detail}>
                  <Switch
                    aria-label={title}
                    checked={toolset.enabled}
                    onChange={(on) => toggle(all, toolset.name, on)}
                  />
                </Row>
              );
            })}
          </Rows>
        )}
      </Loaded>
      {chosen && (
        <Button className="self-start" onClick={() => save(null)}>
          {t('defaultTools')}
        </Button>
      )}
    </Section>
  );
}
