import type { Preferences } from '#shared/desktop.ts';
import { desktop } from '../desktop.ts';
import { attempt } from '../host.ts';

export const prefer = (changes: Partial<Preferences>): void =>
  void attempt(desktop.call('app.prefer', changes));

export const THEMES = ['system', 'light', 'dark'] as const;

/** Each is named in itself, so that it can be found from any other. */
export const LANGUAGES = [
  { value: 'en', label: 'English' },
  { value: 'zh', label: '简体中文' },
] as const;
