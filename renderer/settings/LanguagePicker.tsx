import type { ReactNode } from 'react';
import { useDesktop } from '../desktop.ts';
import { Segmented } from '../ui/Tabs.tsx';
import { LANGUAGES, prefer } from './prefer.ts';
import { t } from './strings.ts';

export function LanguagePicker(): ReactNode {
  const chosen = useDesktop((state) => state.preferences.language);
  return (
    <Segmented
      aria-label={t('language')}
      value={chosen}
      options={[{ value: 'system', label: t('system') }, ...LANGUAGES]}
      onChange={(language) => prefer({ language })}
    />
  );
}
