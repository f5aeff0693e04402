import type { ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { defineStrings } from '../i18n.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Section.tsx';
import { changeSetting } from './config.ts';

const t = defineStrings('toolsetOff', {
  title: ['This is switched off', '此功能已关闭'],
  hint: ['The agent does not see what is here.', '智能体看不到这里的内容。'],
  on: ['Switch it on', '开启'],
});

/** Heads a tab whose content reaches the agent only through that toolset. */
export function ToolsetOff({ profile, toolset }: { profile: ProfileDetail; toolset: string }): ReactNode {
  const { toolsets } = profile.settings;
  if (!toolsets || toolsets.includes(toolset)) return null;

  return (
    <Notice title={t('title')} lines={[t('hint')]}>
      <Button onClick={() => changeSetting(profile.name, 'toolsets', [...toolsets, toolset])}>
        {t('on')}
      </Button>
    </Notice>
  );
}
