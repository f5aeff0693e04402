// A session's prefix is fixed by its first run, which therefore waits for any MCP server that has not been asked for
// its tools, and for the notes of a folder afar. The worker does the waiting, so that the run can be stopped.
import type { Prefix } from '#shared/channel.ts';
import type { Site } from '../backends/spec.ts';
import type { Host } from '../host.ts';
import { refreshListing, unheardServers } from '../mcp/listings.ts';
import type { Conversation } from '../sessions/histories.ts';
import { readValue } from '../sessions/sessions.ts';
import { fixPrefix } from './prefix.ts';
import { isAfar, notesHere, projectNotes } from './project-notes.ts';
import type { Run, RunOwner } from './run.ts';

/** Null when it has to be waited for. */
export function prefixNow(
  host: Host,
  conversation: Conversation,
  owner: RunOwner,
  site: Site,
): Prefix | null {
  const stored = readValue(conversation, 'prefix');
  if (stored) return stored;
  if (isAfar(site) || unheardServers(host.profiles, conversation.profile).length > 0) return null;
  return fixPrefix(host, conversation, owner, notesHere(site.workspace));
}

/** `liveRun` throws once the run has ended. */
export async function awaitPrefix(host: Host, liveRun: () => Run): Promise<Prefix> {
  const { profile } = liveRun().conversation;
  const [notes] = await Promise.all([
    projectNotes(host, liveRun()),
    Promise.allSettled(
      unheardServers(host.profiles, profile).map((name) => refreshListing(host, profile, name)),
    ),
  ]);
  const run = liveRun();
  const prefix = readValue(run.conversation, 'prefix') ?? fixPrefix(host, run.conversation, run.owner, notes);
  run.tools = new Set(prefix.tools.map(({ name }) => name));
  return prefix;
}
