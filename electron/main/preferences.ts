import { app, nativeTheme } from 'electron';
import { type Language, type Preferences, preferences } from '#shared/desktop.ts';
import { setStartAtLogin } from './login-item.ts';
import { savedFile } from './saved.ts';

const DEFAULTS: Preferences = {
  theme: 'system',
  language: 'system',
  notifications: true,
  keepAwake: true,
  startAtLogin: false,
};

/** Picks the wording in the app's language. */
export type Say = (en: string, zh: string) => string;

export interface PreferenceStore {
  get(): Preferences;
  language(): Language;
  say: Say;
  change(changes: Partial<Preferences>): void;
  /** Returns the function that stops listening. */
  onChange(listener: () => void): () => void;
}

export function openPreferences(): PreferenceStore {
  const file = savedFile('preferences.json', preferences.partial());
  const listeners = new Set<() => void>();
  let current = { ...DEFAULTS, ...file.read() };
  nativeTheme.themeSource = current.theme;

  const systemLanguage = app.getPreferredSystemLanguages()[0]?.startsWith('zh') ? 'zh' : 'en';
  const language = (): Language => (current.language === 'system' ? systemLanguage : current.language);

  return {
    get: () => current,
    language,
    say: (en, zh) => ({ en, zh })[language()],
    change(changes) {
      const next = preferences.parse({ ...current, ...changes });
      if (changes.startAtLogin !== undefined) setStartAtLogin(changes.startAtLogin);
      file.write(next);
      current = next;
      nativeTheme.themeSource = current.theme;
      for (const listener of listeners) listener();
    },
    onChange(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
