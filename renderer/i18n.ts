import { createInstance } from 'i18next';
import type { Language } from '#shared/desktop.ts';
import type { Phrase } from '#shared/refusal.ts';

const i18n = createInstance();
// React escapes what it renders.
void i18n.init({ lng: 'en', resources: {}, initAsync: false, interpolation: { escapeValue: false } });

export const language = (): Language => (i18n.language === 'zh' ? 'zh' : 'en');

export function setLanguage(next: Language): void {
  void i18n.changeLanguage(next);
  document.documentElement.lang = next === 'zh' ? 'zh-CN' : 'en';
}

/** A sentence from the host, in the current language. */
export const say = (phrase: Phrase): string => phrase[language()];

type WithoutPlural<Key> = Key extends `${infer Stem}_${'one' | 'other'}` ? Stem : Key;

/**
 * A feature's texts, each as `[English, Chinese]`, with i18next's `{{values}}` and `_one`/`_other` plurals.
 * The app renders afresh when the language changes, so the returned `t` needs no hook. Call it while
 * rendering, not while a module loads.
 */
export function defineStrings<Key extends string>(
  feature: string,
  strings: Record<Key, [en: string, zh: string]>,
): (key: WithoutPlural<Key>, values?: Record<string, string | number>) => string {
  for (const [at, language] of ['en', 'zh'].entries()) {
    const texts = Object.entries<string[]>(strings).map(([key, both]) => [key, both[at]]);
    i18n.addResourceBundle(language, feature, Object.fromEntries(texts));
  }
  return (key, values) =>
    i18n.t(key as string, { ns: feature, count: values?.count as number | undefined, replace: values });
}
