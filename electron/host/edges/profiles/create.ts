import { join } from 'node:path';
import { freshColor, type IdentityChange, writeIdentity } from '#host/agents/profiles/identity.ts';
import { addMissingFiles, FILES } from '#host/agents/profiles/layout.ts';
import { requireFreeName } from '#host/agents/profiles/names.ts';
import { admit, withStaging } from '#host/agents/profiles/staging.ts';
import { writeText } from '#host/base/files/text-file.ts';
import { editYaml, putValue } from '#host/base/files/yaml-file.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import type { CreatedProfile } from '#shared/profile.ts';
import { settings } from '#shared/settings.ts';
import { type CopyPlan, copyProfile } from './copy.ts';

interface NewProfile extends CopyPlan, IdentityChange {
  name: string;
  persona?: string;
  toolsets?: string[];
}

export async function createProfile(host: EdgesContext, wanted: NewProfile): Promise<CreatedProfile> {
  const { profiles } = host;
  const { name, persona, toolsets } = wanted;
  requireFreeName(profiles.home, name);
  const source = profiles.describe(wanted.from);
  return withStaging(profiles.home, async (folder) => {
    const staged = join(folder, name);
    addMissingFiles(staged);
    const report = await copyProfile(host, wanted, staged);
    writeIdentity(staged, {
      displayName: wanted.displayName,
      description: wanted.description ?? (wanted.copy === 'model' ? undefined : source.description),
      color: wanted.color ?? freshColor(profiles.names().map((other) => profiles.describe(other).color)),
    });
    if (persona) writeText(join(staged, FILES.persona), persona);
    if (toolsets)
      editYaml(join(staged, FILES.config), settings, (document) =>
        putValue(document, ['toolsets'], toolsets),
      );

    admit(profiles.home, staged, name);
    profiles.changed();
    return { ...profiles.describe(name), source: source.name, ...report };
  });
}
