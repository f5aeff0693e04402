import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Pairing } from '#shared/api/gateway.ts';
import { perform } from '../host.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { Switch } from '../ui/Switch.tsx';
import { confirmRemoval } from './actions.ts';
import { botName } from './names.ts';
import { t } from './strings.ts';

function Person({ pairing }: { pairing: Pairing }): ReactNode {
  const { profile, platform, user, name, code, inbox } = pairing;
  const unpair = (): Promise<unknown> => perform('gateway.unpair', { profile, platform, user });
  const detail = `${botName(pairing)} · ${user}`;
  if (code === null) {
    return (
      <Row title={name} detail={detail} below={inbox && <p className="text-xs text-dim">{t('hasInbox')}</p>}>
        <label className="mr-2 flex items-center gap-2">
          {t('inbox')}
          <Switch
            checked={inbox}
            onChange={(on) => perform('gateway.inbox', { to: on ? { profile, platform, user } : null })}
          />
        </label>
        <IconButton
          icon={Trash2}
          label={t('removeNamed', { name })}
          onClick={async () => (await confirmRemoval(name, t('unpair'))) && unpair()}
        />
      </Row>
    );
  }
  // Anybody can choose a name, so the code is what tells the owner's request from a stranger's.
  const request = (
    <p className="text-attention">
      {t('asks')} <code className="font-mono font-semibold">{code}</code>
    </p>
  );
  return (
    <Row title={name} detail={detail} below={request}>
      <Button onClick={unpair}>{t('decline')}</Button>
      <Button variant="primary" onClick={() => perform('gateway.pair', { code })}>
        {t('approve')}
      </Button>
    </Row>
  );
}

export function People({ pairings }: { pairings: Pairing[] }): ReactNode {
  return (
    <Section title={t('people')} hint={t('peopleHint')}>
      <Rows>
        {pairings.map((pairing) => (
          <Person key={`${pairing.profile}/${pairing.platform}/${pairing.user}`} pairing={pairing} />
        ))}
      </Rows>
    </Section>
  );
}
