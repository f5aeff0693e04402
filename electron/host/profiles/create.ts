import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { CreatedProfile } from '#shared/profile.ts';
import { settings } from '#shared/settings.ts';
import type { Host } from '../host.ts';
import { type CopyPlan, copyProfile } from './copy.ts';
import { freshColor, type IdentityChange, writeIdentity } from './identity.ts';
import { FILES, furnish, profileDir, profilesDir, stagingDir } from './layout.ts';
import { requireFreeName } from './names.ts';
import { writeText } from './text-file.ts';
import { editYaml, putValue } from './yaml-file.ts';

interface NewProfile extends CopyPlan, IdentityChange {
  name: string;
  persona?: string;
  toolsets?: string[];
}

/** The folder is built out of sight and then moved into place, so a profile is either whole or not there. */
export async function createProfile(host: Host, wanted: NewProfile): Promise<CreatedProfile> {
  const { profiles } = host;
  const { name, persona, toolsets } = wanted;
  requireFreeName(profiles.home, name);
  const source = profiles.describe(wanted.from);
  const staged = join(stagingDir(profiles.home), randomUUID());
  try {
    furnish(staged);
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

    // Another request may have taken the name while the files were copied.
    requireFreeName(profiles.home, name);
    mkdirSync(profilesDir(profiles.home), { recursive: true });
    renameSync(staged, profileDir(profiles.home, name));
    profiles.changed();
    return { ...profiles.describe(name), source: source.name, ...report };
  } finally {
    rmSync(staged, { recursive: true, force: true });
  }
}
