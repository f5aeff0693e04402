import { FolderOpen, MessageSquare } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { say } from '../i18n.ts';
import { navigate } from '../navigation.ts';
import { reveal } from '../paths.ts';
import { Avatar } from '../ui/Avatar.tsx';
import { Button } from '../ui/Button.tsx';
import { ScreenHeader } from '../ui/ScreenHeader.tsx';
import { Notice } from '../ui/Section.tsx';
import { Loaded } from '../ui/States.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { CloneButton, CloneNote } from './Clone.tsx';
import { useProfileDetail } from './config.ts';
import { useJustRenamed } from './store.ts';
import { t } from './strings.ts';
import { TABS } from './tabs.ts';

function Settings({ profile, tab }: { profile: ProfileDetail; tab?: string }): ReactNode {
  const { name, problem, slips, path } = profile;
  const shown = TABS.find(({ id }) => id === tab) ?? TABS[0];
  return (
    <>
      <ScreenHeader
        title={
          <>
            <Avatar profile={profile} size="md" />
            <span className="truncate">{profile.displayName}</span>
          </>
        }
      >
        <span className="mr-auto whitespace-nowrap text-dim">{t('settings')}</span>
        <CloneButton profile={name} />
        <Button icon={MessageSquare} onClick={() => navigate({ screen: 'chat', profile: name })}>
          {t('chat')}
        </Button>
      </ScreenHeader>
      <Tabs
        aria-label={t('settings')}
        className="px-5"
        value={shown.id}
        options={TABS.map((each) => ({ value: each.id, label: each.label() }))}
        onChange={(id) => navigate({ screen: 'profile', profile: name, tab: id })}
      >
        <div className="flex w-full max-w-3xl flex-1 flex-col gap-7 p-6">
          {(problem || slips.length > 0) && (
            <Notice
              title={t(problem ? 'broken' : 'slips')}
              lines={problem ? [say(problem), t('brokenHint')] : slips.map(say)}
              urgent={Boolean(problem)}
            >
              <Button icon={FolderOpen} onClick={() => reveal(path)}>
                {t('showFolder')}
              </Button>
            </Notice>
          )}
          <CloneNote profile={profile} />
          {shown.sections.map((Section, index) => (
            <Section key={index} profile={profile} />
          ))}
        </div>
      </Tabs>
    </>
  );
}

export function ProfileScreen({ profile, tab }: { profile: string; tab?: string }): ReactNode {
  const query = useProfileDetail(profile);
  const renamed = useJustRenamed(({ detail }) => (detail?.name === profile ? detail : undefined));
  useEffect(() => {
    if (renamed && query.data) useJustRenamed.setState({ detail: undefined });
  }, [renamed, query.data]);
  return (
    <Loaded query={{ ...query, data: query.data ?? renamed }}>
      {(detail) => <Settings profile={detail} tab={tab} />}
    </Loaded>
  );
}
