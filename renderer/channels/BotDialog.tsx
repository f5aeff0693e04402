import { type ReactNode, type SubmitEvent, useState, useTransition } from 'react';
import type { BotStatus } from '#shared/api/gateway.ts';
import { type Platform, PLATFORM_NAMES, PLATFORMS } from '#shared/gateway.ts';
import { answerOf } from '#shared/refusal.ts';
import { host } from '../host.ts';
import { say } from '../i18n.ts';
import { agentOptions } from '../team/store.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Dialog, DialogActions } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { Input } from '../ui/Input.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { Select } from '../ui/Select.tsx';
import { slackManifest } from './slack-manifest.ts';
import { t } from './strings.ts';

type Which = Pick<BotStatus, 'profile' | 'platform'>;

const APPS = PLATFORM_NAMES.map((value) => ({ value, label: PLATFORMS[value].label }));

function BotDialog({ initial, close }: { initial: Which; close: () => void }): ReactNode {
  const [platform, setPlatform] = useState<Platform>(initial.platform);
  const [profile, setProfile] = useState(initial.profile);
  const [tokens, setTokens] = useState<Record<string, string>>({});
  const [error, setError] = useState('');
  const [busy, start] = useTransition();
  const { secrets } = PLATFORMS[platform];

  function connect(event: SubmitEvent): void {
    event.preventDefault();
    const given = secrets.map((name) => tokens[name] ?? '');
    start(async () => {
      const answer = await answerOf(() => host.call('gateway.connect', { profile, platform, tokens: given }));
      if (answer.ok) close();
      else setError(say(answer.error));
    });
  }

  return (
    <Dialog title={t('connectBot')} onClose={close}>
      <form className="flex flex-col gap-4" onSubmit={connect} onChange={() => setError('')}>
        <div className="grid grid-cols-2 gap-3">
          <Field label={t('app')}>
            <Select value={platform} options={APPS} onChange={setPlatform} />
          </Field>
          <Field label={t('agent')}>
            <Select value={profile} options={agentOptions()} onChange={setProfile} />
          </Field>
        </div>
        <div className="flex items-start gap-2 rounded-lg bg-well p-3">
          <p>{t(platform)}</p>
          {platform === 'slack' && <CopyButton text={slackManifest(profile)} label={t('manifest')} />}
        </div>
        {secrets.map((name, index) => (
          <Field key={name} label={t(index === 0 ? 'botToken' : 'appToken')}>
            <Input
              type="password"
              required
              value={tokens[name] ?? ''}
              onChange={(event) => setTokens({ ...tokens, [name]: event.target.value })}
            />
          </Field>
        ))}
        <DialogActions error={error}>
          <Button type="submit" variant="primary" busy={busy}>
            {t('connect')}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

export const openBot = (initial: Which): void =>
  showOverlay((close) => <BotDialog initial={initial} close={close} />);
