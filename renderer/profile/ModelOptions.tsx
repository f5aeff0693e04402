import type { ReactNode } from 'react';
import { API_MODES, REASONING_EFFORTS } from '#shared/model.ts';
import type { ProfileDetail } from '#shared/profile.ts';
import type { ModelSettings } from '#shared/settings.ts';
import { Field } from '../ui/Field.tsx';
import { Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { changeSetting } from './config.ts';
import { t } from './model-strings.ts';
import { SettingField } from './SettingField.tsx';

const AUTOMATIC = 'automatic';

const CHOICES = { reasoning_effort: REASONING_EFFORTS, api_mode: API_MODES };
const COUNTS = ['context_length', 'max_tokens', 'first_token_timeout', 'idle_timeout'] as const;
const PRICES = ['input', 'cached', 'output'] as const;

interface OptionsProps {
  profile: ProfileDetail;
  block: ModelSettings;
  /** The dotted key of `block`. */
  section: string;
}

export function OptionFields({ profile, block, section }: OptionsProps): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-4">
      {(['reasoning_effort', 'api_mode'] as const).map((key) => (
        <Field key={key} label={t(key)}>
          <Select
            value={block[key] ?? AUTOMATIC}
            options={([AUTOMATIC, ...CHOICES[key]] as const).map((value) => ({ value, label: t(value) }))}
            onChange={(value) =>
              changeSetting(profile.name, `${section}.${key}`, value === AUTOMATIC ? null : value)
            }
          />
        </Field>
      ))}
      {COUNTS.map((key) => (
        <SettingField
          key={key}
          profile={profile}
          setting={`${section}.${key}`}
          label={t(key)}
          placeholder={t(AUTOMATIC)}
        />
      ))}
      <fieldset className="col-span-full">
        <legend className="font-medium">{t('price')}</legend>
        <p className="mb-2 text-xs text-dim">{t('priceHint')}</p>
        <div className="grid grid-cols-3 gap-4">
          {PRICES.map((key) => (
            <SettingField
              key={key}
              profile={profile}
              setting={`${section}.price.${key}`}
              label={t(`price_${key}`)}
              placeholder={t(key === 'cached' && block.price?.input !== undefined ? 'likeInput' : AUTOMATIC)}
            />
          ))}
        </div>
      </fieldset>
    </div>
  );
}

export function ModelOptions({ profile }: { profile: ProfileDetail }): ReactNode {
  return (
    <Section title={t('options')} hint={t('optionsHint')}>
      <OptionFields profile={profile} block={profile.settings.model} section="model" />
    </Section>
  );
}
