import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { McpServer } from '#shared/mcp.ts';
import type { ProfileDetail } from '#shared/profile.ts';
import { useHostQuery } from '../host.ts';
import { Rows, Section } from '../profile/Section.tsx';
import { Button } from '../ui/Button.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Loaded } from '../ui/States.tsx';
import { ServerDialog } from './ServerDialog.tsx';
import { ServerRow } from './ServerRow.tsx';
import { t } from './strings.ts';

export function McpSection({ profile: { name: profile } }: { profile: ProfileDetail }): ReactNode {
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
                <ServerRow key={server.name} profile={profile} server={server} edit={() => edit(server)} />
              ))}
            </Rows>
          )
        }
      </Loaded>
      <Button icon={Plus} className="self-start" onClick={() => edit()}>
        {t('add')}
      </Button>
    </Section>
  );
}
