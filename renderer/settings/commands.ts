import { Languages, SunMoon } from 'lucide-react';
import type { Command } from '../palette/command.ts';
import { LANGUAGES, prefer, THEMES } from './prefer.ts';
import { t } from './strings.ts';

export const commands = (): Command[] => [
  ...THEMES.map((theme) => ({
    id: `theme.${theme}`,
    title: `${t('theme')}: ${t(theme)}`,
    icon: SunMoon,
    run: () => prefer({ theme }),
  })),
  ...LANGUAGES.map(({ value, label }) => ({
    id: `language.${value}`,
    title: `${t('language')}: ${label}`,
    icon: Languages,
    run: () => prefer({ language: value }),
  })),
];
