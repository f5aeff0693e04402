import { backendSpec } from '../backends/spec.ts';
import { chatFolder } from '../board/workspace.ts';
import type { Profiles } from '../profiles/profiles.ts';

/** Opens the profile's backend as a chat would, and says who and where its shell is. */
export async function testBackend(profiles: Profiles, profile: string): Promise<string> {
  const { openBackend } = await import('#backends/index.ts');
  const workspace = chatFolder(profiles, profile);
  const backend = openBackend(backendSpec(profiles, profile, { workspace, work: 'test' }), null);
  try {
    const { user, os, folder } = await backend.describe();
    return `${user} · ${os} · ${folder}`;
  } finally {
    await backend.close();
  }
}
