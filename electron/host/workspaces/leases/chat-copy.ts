// A cloud sandbox that ends when idle would take its chats' files along. So they are copied to this machine, and put
// back in the next sandbox.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from '#host/base/utils/lock.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { localFolder } from '#host/workspaces/folders/local-folder.ts';
import { type Machine, machineOf, onMachine } from '#host/workspaces/folders/machine.ts';
import { listToSync, syncChanges } from '#host/workspaces/folders/sync.ts';
import { inputsFolder, REMOTE_CHATS } from '#host/workspaces/layout.ts';
import { CHATS } from '#host/workspaces/targets/chat-target.ts';
import { type BackendTarget, isEphemeral } from '#host/workspaces/targets/target.ts';
import { sendWorkspace } from './inputs.ts';

type ChatPlace = Pick<BackendTarget, 'profile' | 'settings' | 'workspace'>;

/** A folder that `terminal.cwd` names is part of the image, and may be all of it. */
const hasChatCopy = (place: ChatPlace): boolean => isEphemeral(place) && place.workspace === REMOTE_CHATS;

/** Brings the chats' files home, or puts them back if the sandbox is a new one. */
export async function syncChatCopy(
  host: WorkspacesContext,
  machine: Machine,
  place: ChatPlace,
): Promise<void> {
  if (!hasChatCopy(place)) return;
  const here = join(host.profiles.dir(place.profile), 'chat-files', place.settings.backend);
  await withLock(here, async () => {
    mkdirSync(here, { recursive: true });
    const there = await machine.resolve(place.workspace);
    const [remote, local] = [machine.folder(there), localFolder(host.home, here)];
    const now = await listToSync(remote);
    // Asked after the listing, so that a new sandbox's empty folder never empties the copy.
    if (await machine.hasFolder(inputsFolder(there)))
      await syncChanges(remote, local, await listToSync(local), now);
    else await sendWorkspace(host, machine, { here, there });
  });
}

/** The same, for a caller that has no machine open. */
export async function syncCopyOfChats(host: WorkspacesContext, place: ChatPlace): Promise<void> {
  if (hasChatCopy(place))
    await onMachine(machineOf(host, place, CHATS), (machine) => syncChatCopy(host, machine, place));
}
