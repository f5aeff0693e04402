import { KeyRound, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BotStatus, GatewayStatus } from '#shared/api/gateway.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { host, perform } from '../host.ts';
import { say } from '../i18n.ts';
import { LANGUAGES } from '../settings/prefer.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { Switch } from '../ui/Switch.tsx';
import { useCheck } from '../ui/useCheck.tsx';
import { confirmRemoval, setForTeam, switchChannel } from './actions.ts';
import { openBot } from './BotDialog.tsx';
import { botName } from './names.ts';
import { t } from './strings.ts';

const TONES = {
  off: 'text-dim',
  idle: 'text-dim',
  connecting: 'text-dim',
  connected: 'text-good',
  failed: 'text-danger',
};

function BotRow({ bot, stopped }: { bot: BotStatus; stopped: boolean }): ReactNode {
  const { profile, platform, state, problem } = bot;
  const name = botName(bot);
  const check = useCheck(state, async () =>
    t('works', { name: await host.call('gateway.test', { profile, platform }) }),
  );
  async function remove(): Promise<void> {
    if (await confirmRemoval(name, t('removeBot')))
      await perform('gateway.disconnect', { profile, platform });
  }
  const below = (
    <div className="space-y-0.5 text-xs">
      <p className={TONES[state]}>{t(state, { name: bot.name ?? '' })}</p>
      {check.outcome ?? (problem && <p className="text-danger">{say(problem)}</p>)}
    </div>
  );
  return (
    <Row title={name} below={below}>
      <Button busy={check.busy} onClick={check.run}>
        {t('test')}
      </Button>
      <IconButton icon={KeyRound} label={t('changeToken', { name })} onClick={() => openBot(bot)} />
      <IconButton icon={Trash2} label={t('removeNamed', { name })} onClick={remove} />
      <Switch
        aria-label={t('isOn', { name })}
        disabled={stopped}
        checked={state !== 'off'}
        onChange={(on) => switchChannel(profile, `${platform}.enabled`, on)}
      />
    </Row>
  );
}

export function Bots({ status: { bots, stopped, settings } }: { status: GatewayStatus }): ReactNode {
  return (
    <Section title={t('bots')} hint={t('botsHint')}>
      <Rows>
        {bots.map((bot) => (
          <BotRow key={`${bot.profile}/${bot.platform}`} bot={bot} stopped={stopped.includes(bot.profile)} />
        ))}
      </Rows>
      <Button
        icon={Plus}
        variant={bots.length === 0 ? 'primary' : 'plain'}
        className="self-start"
        onClick={() => openBot({ profile: DEFAULT_PROFILE, platform: 'telegram' })}
      >
        {t('connectBot')}
      </Button>
      {bots.length > 0 && (
        <Field inline label={t('language')}>
          <Select
            value={settings.language}
            options={LANGUAGES}
            onChange={(language) => setForTeam('language', language)}
          />
        </Field>
      )}
    </Section>
  );
}
