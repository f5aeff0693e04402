import { ClipboardPaste, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { McpServer } from '#shared/mcp.ts';
import type { ProfileDetail } from '#shared/profile.ts';
import { useHostQuery } from '../host.ts';
import { SettingField } from '../profile/SettingField.tsx';
import { Button } from '../ui/Button.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Rows, Section } from '../ui/Section.tsx';
import { Loaded } from '../ui/States.tsx';
import { PasteDialog } from './PasteDialog.tsx';
import { ServerDialog } from './ServerDialog.tsx';
import { ServerRow } from './ServerRow.tsx';
import { t } from './strings.ts';

function TimeLimits({ profile, server }: { profile: ProfileDetail; server: string }): ReactNode {
  return (
    <Disclosure summary={t('timeLimits')} className="text-xs text-dim">
      <div className="grid grid-cols-2 gap-4 pb-1">
        {(['connect_timeout', 'timeout'] as const).map((key) => (
          <SettingField key={key} profile={profile} setting={`mcp_servers.${server}.${key}`} label={t(key)} />
        ))}
      </div>
    </Disclosure>
  );
}

export function McpSection({ profile: agent }: { profile: ProfileDetail }): ReactNode {
  const profile = agent.name;
  const query = useHostQuery('mcp.list', { profile }, ['profiles.changed']);
  const edit = (server?: McpServer): void =>
    showOverlay((close) => <ServerDialog profile={profile} server={server} close={close} />);
  return (
    <Section title={t('title')} hint={t('hint')}>
      <Loaded query={query}>
        {(servers) =>
          servers.length === 0 ? (
            <p className="text-dim">{t('none')}</p>
          ) : (
            <Rows>
              {servers.map((server) => (
                <ServerRow key={server.name} profile={profile} server={server} edit={() => edit(server)}>
                  <TimeLimits profile={agent} server={server.name} />
                </ServerRow>
              ))}
            </Rows>
          )
        }
      </Loaded>
      <div className="flex gap-2">
        <Button icon={Plus} onClick={() => edit()}>
          {t('add')}
        </Button>
        <Button
          icon={ClipboardPaste}
          onClick={() => showOverlay((close) => <PasteDialog profile={profile} close={close} />)}
        >
          {t('paste')}
        </Button>
      </div>
    </Section>
  );
}
