import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { BotStatus, GatewayStatus } from '#shared/api/gateway.ts';
import type { ProfileRoute } from '#shared/gateway.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { saveSetting } from '../profile/config.ts';
import { nameOf } from '../team/Agent.tsx';
import { agentOptions, useProfile } from '../team/store.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Input } from '../ui/Input.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { useSubmit } from '../ui/submit.ts';
import { Switch } from '../ui/Switch.tsx';
import { setForTeam } from './actions.ts';
import { botName } from './names.ts';
import { t } from './strings.ts';

const IDS = ['guild_id', 'chat_id', 'thread_id'] as const;

interface RouteDialogProps {
  bots: BotStatus[];
  routes: ProfileRoute[];
  close: () => void;
}

function RouteDialog({ bots, routes, close }: RouteDialogProps): ReactNode {
  const [chosen, choose] = useState('0');
  const [profile, setProfile] = useState('');
  const [ids, setIds] = useState<Partial<Record<(typeof IDS)[number], string>>>({});
  const bot = bots[Number(chosen)];
  // Telegram has nothing above a chat.
  const fields = IDS.filter((id) => id !== 'guild_id' || bot?.platform !== 'telegram');

  const form = useSubmit(profile !== '', async () => {
    const given = fields.map((id) => [id, ids[id]?.trim()]).filter(([, value]) => value);
    const route = {
      platform: bot?.platform,
      bot_profile: bot?.profile,
      ...Object.fromEntries(given),
      profile,
    };
    await saveSetting(DEFAULT_PROFILE, 'gateway.profile_routes', [...routes, route]);
    close();
  });

  return (
    <FormDialog
      title={t('addRoute')}
      description={t('routeHint')}
      form={form}
      action={t('add')}
      onClose={close}
    >
      <Field label={t('through')}>
        <Select
          value={chosen}
          options={bots.map((each, index) => ({ value: String(index), label: botName(each) }))}
          onChange={choose}
        />
      </Field>
      <div className="grid auto-cols-fr grid-flow-col gap-3">
        {fields.map((id) => (
          <Field key={id} label={t(id)}>
            <Input
              className="font-mono"
              value={ids[id] ?? ''}
              onChange={(event) => setIds({ ...ids, [id]: event.target.value })}
            />
          </Field>
        ))}
      </div>
      <Field label={t('agent')}>
        <Select value={profile} options={agentOptions()} onChange={setProfile} />
      </Field>
    </FormDialog>
  );
}

function RouteRow({ route, remove }: { route: ProfileRoute; remove: () => void }): ReactNode {
  const exists = useProfile(route.profile) !== undefined;
  const agent = nameOf(route.profile);
  const where = IDS.flatMap((id) => (route[id] ? `${t(id)} ${route[id]}` : [])).join(' · ') || t('everyChat');
  return (
    <Row
      title={`${where} → ${agent}`}
      detail={botName({ profile: route.bot_profile, platform: route.platform })}
      below={!exists && <p className="text-xs text-danger">{t('nobody')}</p>}
    >
      <IconButton icon={Trash2} label={t('removeNamed', { name: t('route', { agent }) })} onClick={remove} />
    </Row>
  );
}

export function Routes({ status: { bots, settings } }: { status: GatewayStatus }): ReactNode {
  const { multiplex_profiles: multiplex, profile_routes: routes } = settings;
  const [adding, setAdding] = useState(false);
  return (
    <Section title={t('routes')} hint={t('routesHint')}>
      <Field inline label={t('multiplex')} hint={t('multiplexHint')}>
        <Switch checked={multiplex} onChange={(on) => setForTeam('multiplex_profiles', on)} />
      </Field>
      <Rows>
        {routes.map((route, index) => (
          <RouteRow
            key={index}
            route={route}
            remove={() => setForTeam('profile_routes', routes.toSpliced(index, 1))}
          />
        ))}
      </Rows>
      {bots.length > 0 && (
        <Button icon={Plus} className="self-start" onClick={() => setAdding(true)}>
          {t('addRoute')}
        </Button>
      )}
      {adding && <RouteDialog bots={bots} routes={routes} close={() => setAdding(false)} />}
    </Section>
  );
}
