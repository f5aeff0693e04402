import { randomBytes } from 'node:crypto';
import { withBackend } from '#backends/index.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { syncCopyOfChats } from '#host/workspaces/leases/chat-copy.ts';
import { confine } from '#host/workspaces/sandbox/confine.ts';
import { chatTarget } from '#host/workspaces/targets/chat-target.ts';
import { backendSpec, type BackendTarget } from '#host/workspaces/targets/target.ts';

/** Where an agent's chats work. Through the sandbox, since the agent may have made an attachment or its folder a link. */
export const attachmentsTarget = (
  host: WorkspacesContext,
  profile: string,
  place: string | undefined,
): Promise<BackendTarget> =>
  confine(host, chatTarget(host.profiles, profile, place), () => ({ work: 'attachments', inputs: [] }));

/** Copies a file to where the agent's chats work, on whichever backend that is, and gives its path there. */
export async function attachFile(
  host: WorkspacesContext,
  profile: string,
  place: string | undefined,
  name: string,
  content: Uint8Array,
): Promise<string> {
  const target = await attachmentsTarget(host, profile, place);
  return withBackend(backendSpec(host.profiles, target), async (backend) => {
    // A folder of its own, so that a second file of the same name replaces nothing.
    const path = await backend.resolve(`attachments/${randomBytes(4).toString('hex')}/${name}`);
    await backend.files.write(path, content);
    await syncCopyOfChats(host, target);
    return path;
  });
}
