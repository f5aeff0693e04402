import type { ReactNode } from 'react';
import { useHostQuery } from '../host.ts';
import { Notice } from '../profile/Section.tsx';
import { Button } from '../ui/Button.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Loaded } from '../ui/States.tsx';
import { switchChannel } from './actions.ts';
import { Bots } from './Bots.tsx';
import { HttpApi } from './HttpApi.tsx';
import { agentName } from './names.ts';
import { People } from './People.tsx';
import { Routes } from './Routes.tsx';
import { t } from './strings.ts';

export function ChannelsScreen(): ReactNode {
  const query = useHostQuery('gateway.status', {}, ['gateway.changed', 'profiles.changed']);
  return (
    <>
      <ScreenHeader title={t('title')} />
      <Loaded query={query}>
        {(status) => (
          <div className="relative overflow-y-auto">
            <div className="mx-auto flex max-w-3xl flex-col gap-8 p-5">
              {status.stopped.map((profile) => (
                <Notice key={profile} title={t('stopped', { agent: agentName(profile) })} lines={[]}>
                  <Button onClick={() => switchChannel(profile, 'enabled', true)}>{t('switchOn')}</Button>
                </Notice>
              ))}
              <Bots status={status} />
              {status.bots.length + status.pairings.length > 0 && <People pairings={status.pairings} />}
              <HttpApi status={status} />
              <Routes status={status} />
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}
