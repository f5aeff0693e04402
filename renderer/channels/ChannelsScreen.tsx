import type { ReactNode } from 'react';
import { perform, useHostQuery } from '../host.ts';
import { nameOf } from '../team/Agent.tsx';
import { Button } from '../ui/Button.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Notice } from '../ui/Section.tsx';
import { Loaded } from '../ui/States.tsx';
import { switchChannel } from './actions.ts';
import { Bots } from './Bots.tsx';
import { HttpApi } from './HttpApi.tsx';
import { People } from './People.tsx';
import { Routes } from './Routes.tsx';
import { t } from './strings.ts';

function GatewayNotice({ pid }: { pid: number }): ReactNode {
  return (
    <Notice title={t('gateway')} lines={[t('gatewayHint')]}>
      <Button onClick={() => perform('gateway.stop', { pid })}>{t('stopGateway')}</Button>
    </Notice>
  );
}

export function ChannelsScreen(): ReactNode {
  const query = useHostQuery('gateway.status', {}, ['gateway.changed', 'profiles.changed']);
  return (
    <>
      <ScreenHeader title={t('title')} />
      <Loaded query={query}>
        {(status) => (
          <div className="relative overflow-y-auto">
            <div className="mx-auto flex max-w-3xl flex-col gap-8 p-5">
              {status.pid !== null && <GatewayNotice pid={status.pid} />}
              {status.stopped.map((profile) => (
                <Notice key={profile} title={t('stopped', { agent: nameOf(profile) })} lines={[]}>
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
