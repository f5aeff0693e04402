import type { ProfileDetail } from '#shared/profile.ts';
import { host } from '../host.ts';
import { savesEnded } from '../ui/SavedField.tsx';
import { type Check, useCheck } from '../ui/useCheck.tsx';

/** Tests a section of an agent's settings, with what the click on the button has just saved. */
export function useSettingsCheck(
  profile: ProfileDetail,
  section: keyof ProfileDetail['settings'],
  work: () => Promise<string>,
): Check {
  const subjectOf = ({ settings, secrets }: ProfileDetail): unknown => [settings[section], secrets];
  return useCheck(subjectOf(profile), work, async () => {
    await savesEnded();
    return subjectOf(await host.call('profile.show', { profile: profile.name }));
  });
}
