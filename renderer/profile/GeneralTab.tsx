import { Check, FolderOpen, Trash2 } from 'lucide-react';
import { RadioGroup } from 'radix-ui';
import { type ReactNode, useId } from 'react';
import { DEFAULT_PROFILE, PROFILE_COLORS, type ProfileDetail } from '#shared/profile.ts';
import { switchChannel } from '../channels/actions.ts';
import { HistoryRow } from '../chat/HistoryRow.tsx';
import { host, perform } from '../host.ts';
import { ExportRow } from '../import-export/entrances.tsx';
import { reveal } from '../paths.ts';
import { Button } from '../ui/Button.tsx';
import { SavedField } from '../ui/SavedField.tsx';
import { Row, Rows } from '../ui/Section.tsx';
import { Switch } from '../ui/Switch.tsx';
import { deleteAgent, renameAgent } from './actions.ts';
import { CloneButton } from './Clone.tsx';
import { useFreshClone } from './store.ts';
import { t } from './strings.ts';

function ColorChoice({ profile }: { profile: ProfileDetail }): ReactNode {
  const id = useId();
  return (
    <div className="space-y-2">
      <div id={id} className="font-medium">
        {t('color')}
      </div>
      <RadioGroup.Root
        aria-labelledby={id}
        className="flex gap-2"
        value={profile.color}
        onValueChange={(color) => perform('profile.update', { profile: profile.name, color })}
      >
        {Object.entries(PROFILE_COLORS).map(([name, color]) => (
          <RadioGroup.Item
            key={name}
            value={color}
            aria-label={t(name as keyof typeof PROFILE_COLORS)}
            style={{ background: color }}
            className="grid size-6 place-items-center rounded-md text-white"
          >
            <RadioGroup.Indicator>
              <Check strokeWidth={3} />
            </RadioGroup.Indicator>
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
    </div>
  );
}

export function GeneralTab({ profile }: { profile: ProfileDetail }): ReactNode {
  const { name, path } = profile;
  const isHome = name === DEFAULT_PROFILE;
  const isFreshCopy = useFreshClone(({ clone }) => clone?.path === path);
  return (
    <>
      <div className="space-y-4">
        <div className="grid grid-cols-2 gap-4">
          {!isHome && (
            <SavedField
              label={t('name')}
              hint={t('nameHint')}
              value={name}
              selected={isFreshCopy}
              save={(next) => renameAgent(profile, next)}
            />
          )}
          <SavedField
            label={t('displayName')}
            hint={t('displayNameHint')}
            placeholder={name}
            value={profile.displayName === name ? '' : profile.displayName}
            save={(displayName) => host.call('profile.update', { profile: name, displayName })}
          />
        </div>
        <SavedField
          label={t('description')}
          hint={t('descriptionHint')}
          multiline
          value={profile.description}
          save={(description) => host.call('profile.update', { profile: name, description })}
        />
        <ColorChoice profile={profile} />
      </div>
      <Rows>
        <Row title={t('defaultAgent')} detail={t('defaultHint')}>
          {profile.active ? (
            <span className="flex items-center gap-1.5 text-good">
              <Check /> {t('isDefault')}
            </span>
          ) : (
            <Button onClick={() => perform('profile.use', { profile: name })}>{t('makeDefault')}</Button>
          )}
        </Row>
        <Row title={t('reachable')} detail={t('reachableHint')}>
          <Switch
            aria-label={t('reachable')}
            checked={profile.settings.platforms.enabled}
            onChange={(on) => switchChannel(name, 'enabled', on)}
          />
        </Row>
        <Row title={t('folder')} detail={path}>
          <Button icon={FolderOpen} onClick={() => reveal(path)}>
            {t('showFolder')}
          </Button>
        </Row>
        <Row title={t('fullCopy')} detail={t('fullCopyHint')}>
          <CloneButton profile={name} whole />
        </Row>
        <ExportRow profile={name} />
        <HistoryRow profile={name} />
        {!isHome && (
          <Row title={t('deleteAgent')} detail={t('deleteHint')}>
            <Button icon={Trash2} className="text-danger" onClick={() => deleteAgent(profile)}>
              {t('delete')}
            </Button>
          </Row>
        )}
      </Rows>
    </>
  );
}
