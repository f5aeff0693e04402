import type { ReactNode } from 'react';
import type { z } from 'zod';
import { fieldTexts } from '#shared/backend-settings.ts';
import type { ProfileDetail } from '#shared/profile.ts';
import { say } from '../i18n.ts';
import { SettingField } from '../profile/SettingField.tsx';

interface FieldsProps {
  profile: ProfileDetail;
  /** The dotted key that the settings are under. */
  section: string;
  settings: Record<string, z.ZodType>;
}

/** A field for each of a backend's settings, in the words that its row of the table gives. */
export function Fields({ profile, section, settings }: FieldsProps): ReactNode {
  return Object.entries(settings).map(([key, schema]) => {
    const texts = fieldTexts.get(schema);
    return (
      texts && (
        <SettingField
          key={key}
          profile={profile}
          setting={`${section}.${key}`}
          label={say(texts.label)}
          hint={say(texts.hint)}
        />
      )
    );
  });
}
