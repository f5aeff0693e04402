// Where a chat works: on its agent's backend, unless the person or the agent has moved it.
import type { Place } from '#shared/api/backends.ts';
import { sshTarget } from '#shared/backend-settings.ts';
import { backendKind, BACKENDS } from '#shared/backends.ts';
import { Refusal } from '#shared/refusal.ts';
import type { TerminalSettings } from '#shared/settings.ts';
import { chatFolder } from '../board/workspace.ts';
import type { Profiles } from '../profiles/profiles.ts';
import type { RunOwner } from '../runs/run.ts';
import type { Conversation } from '../sessions/histories.ts';
import { enqueue } from '../sessions/queue.ts';
import { readSession, readValue, storeValue } from '../sessions/sessions.ts';
import type { Site } from './spec.ts';

/** The places that a chat was moved to. The agent's move is the later, since the person's undoes it. */
export interface Moves {
  person?: string;
  agent?: string;
}

/** An agent's chats and terminals share a sandbox, as on this machine they share a folder. */
const CHATS = 'chats';

export const UNREAD_NOTES = 'Before you work in your folder, read its AGENTS.md or CLAUDE.md if it has one.';

export const targetPlace = (alias: string): string => `ssh:${alias}`;

export const movesOf = (conversation: Conversation): Moves => readValue(conversation, 'moves') ?? {};

export function placeOf(conversation: Conversation): string | undefined {
  const { agent, person } = movesOf(conversation);
  return agent ?? person;
}

export function moveChat(conversation: Conversation, moves: Moves): void {
  storeValue(conversation, 'moves', moves);
  conversation.announce({ type: 'session.changed', session: readSession(conversation) });
}

export function listPlaces(profiles: Profiles, profile: string, current?: string): Place[] {
  const { backend: own, ssh_host, ssh_targets } = profiles.settings(profile).terminal;
  const secrets = profiles.secrets(profile);
  const isSetUp = (name: string): boolean =>
    name === 'ssh' ? Boolean(ssh_host) : Object.keys(backendKind(name).secrets).every((key) => secrets[key]);
  const backends = [own, ...Object.keys(BACKENDS).filter((name) => name !== own && isSetUp(name))];
  return [
    ...backends.map((backend) => ({
      id: backend,
      backend,
      machine: (backend === 'ssh' && ssh_host) || null,
    })),
    ...Object.keys(ssh_targets).map((alias) => ({ id: targetPlace(alias), backend: 'ssh', machine: alias })),
  ].map((place) => ({ ...place, own: place.id === own, current: place.id === (current ?? own) }));
}

function settingsAt(profiles: Profiles, profile: string, place: string): TerminalSettings {
  const own = profiles.settings(profile).terminal;
  const places = listPlaces(profiles, profile);
  const found = places.find(({ id }) => id === place);
  if (!found) {
    const known = places.map(({ id }) => id).join(', ');
    throw new Refusal(
      `${profile} has no place "${place}" to work in. Choose one of: ${known}.`,
      `${profile} 没有名为“${place}”的运行环境，请另选一个。`,
    );
  }
  // A target takes nothing of the agent's own host, and the agent's folder is on its own backend.
  const { ssh_config, ssh_known_hosts } = own;
  const blank = Object.fromEntries(Object.keys(sshTarget.shape).map((key) => [key, undefined]));
  const target = found.id === found.backend ? undefined : own.ssh_targets[found.machine ?? ''];
  const changes = target && {
    ...blank,
    ssh_config,
    ssh_known_hosts,
    ssh_host: found.machine ?? '',
    ...target,
  };
  return { ...own, cwd: undefined, ...changes, backend: found.backend };
}

export function chatSite(profiles: Profiles, profile: string, place?: string): Site {
  const own = profiles.settings(profile).terminal;
  const settings = place === undefined || place === own.backend ? own : settingsAt(profiles, profile, place);
  return { settings, workspace: chatFolder(profiles, { profile, settings }), work: CHATS };
}

export function siteOf(profiles: Profiles, conversation: Conversation, owner: RunOwner): Site {
  const { parent, card, workspace, mounts } = owner;
  if (parent) return parent.site;
  if (!card) return chatSite(profiles, conversation.profile, placeOf(conversation));
  return { settings: profiles.settings(conversation.profile).terminal, workspace, mounts, work: card.task };
}

export const describeSite = ({ settings, workspace }: Site): string =>
  `${settings.backend === 'ssh' ? `the SSH host ${settings.ssh_host}` : `the ${settings.backend} backend`}, in ${workspace}`;

/** A directory and exports mean nothing on another machine, and the model has to hear that it is on one. */
export function arriveAt(conversation: Conversation, site: Site): void {
  const { backend, ssh_host, ssh_port, ssh_user } = site.settings;
  const machine = JSON.stringify(backend === 'ssh' ? [ssh_user, ssh_host, ssh_port] : backend);
  const before = readValue(conversation, 'machine');
  if (before === machine) return;
  conversation.db.transaction(() => {
    storeValue(conversation, 'machine', machine);
    if (before === null) return;
    storeValue(conversation, 'shell', null);
    enqueue(conversation, {
      origin: 'runtime',
      text: `Your shell and file tools now work on ${describeSite(site)}. Nothing was carried over. ${UNREAD_NOTES}`,
    });
  });
}
