// A session's tools are fixed by its first run, which therefore waits for any server that has not been asked for its
// own. The worker does the waiting, so that the run can be stopped like any other.
import type { Prefix } from '#shared/channel.ts';
import type { Host } from '../host.ts';
import { prefixOf } from '../runs/prefix.ts';
import type { Run } from '../runs/run.ts';
import type { Conversation } from '../sessions/histories.ts';
import { readValue } from '../sessions/sessions.ts';
import { refreshListing, unheardServers } from './listings.ts';

export const awaitsServers = ({ profiles }: Host, conversation: Conversation): boolean =>
  unheardServers(profiles, conversation.profile).length > 0 && !readValue(conversation, 'prefix');

/** `liveRun` throws once the run has ended. */
export async function prefixAfterServers(host: Host, liveRun: () => Run): Promise<Prefix> {
  const { profile } = liveRun().conversation;
  await Promise.allSettled(
    unheardServers(host.profiles, profile).map((name) => refreshListing(host, profile, name)),
  );
  const run = liveRun();
  const prefix = prefixOf(host, run.conversation, run.owner);
  run.tools = new Set(prefix.tools.map(({ name }) => name));
  return prefix;
}
