import { randomBytes } from 'node:crypto';
import { withBackend } from '#backends/index.ts';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { chatTarget } from '#host/workspaces/targets/chat-target.ts';
import { backendSpec } from '#host/workspaces/targets/target.ts';

/** Copies a file to where the agent's chats work, on whichever backend that is, and gives its path there. */
export async function attachFile(
  profiles: Profiles,
  profile: string,
  place: string | undefined,
  name: string,
  content: Uint8Array,
): Promise<string> {
  return withBackend(backendSpec(profiles, chatTarget(profiles, profile, place)), async (backend) => {
    // A folder of its own, so that a second file of the same name replaces nothing.
    const path = await backend.resolve(`attachments/${randomBytes(4).toString('hex')}/${name}`);
    await backend.files.write(path, content);
    return path;
  });
}
