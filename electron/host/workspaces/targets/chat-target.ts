// Where a chat works: on its agent's backend, unless the person or the agent has moved it.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Profiles } from '#host/agents/profiles/profiles.ts';
import { findProject } from '#host/state/projects/projects.ts';
import type { Conversation } from '#host/state/sessions/histories.ts';
import { enqueue } from '#host/state/sessions/queue.ts';
import { type BackendSwitches, readSession, readValue, storeValue } from '#host/state/sessions/sessions.ts';
import type { WorkspacesContext } from '#host/workspaces/context.ts';
import { REMOTE_CHATS, sshChats } from '#host/workspaces/layout.ts';
import { requirePresent } from '#host/workspaces/missing-project.ts';
import type { BackendChoice } from '#shared/api/backends.ts';
import { sshTarget } from '#shared/backend-settings.ts';
import { backendKind, BACKENDS } from '#shared/backends.ts';
import { Refusal } from '#shared/refusal.ts';
import type { TerminalSettings } from '#shared/settings.ts';
import { inProject, reading } from './project-target.ts';
import { type AgentBackend, type BackendTarget, configuredFolder, filesAt } from './target.ts';

/** An agent's chats and terminals share a sandbox, as on this machine they share a folder. */
export const CHATS = 'chats';

export const UNREAD_NOTES = 'Before you work in your folder, read its AGENTS.md or CLAUDE.md if it has one.';

export const targetPlace = (alias: string): string => `ssh:${alias}`;

export const switchesOf = (conversation: Conversation): BackendSwitches =>
  readValue(conversation, 'moves') ?? {};

export function placeOf(conversation: Conversation): string | undefined {
  const { agent, person } = switchesOf(conversation);
  return agent ?? person;
}

export function switchChat(conversation: Conversation, moves: BackendSwitches): void {
  storeValue(conversation, 'moves', moves);
  conversation.announce({ type: 'session.changed', session: readSession(conversation) });
}

export function listBackendChoices(profiles: Profiles, profile: string, current?: string): BackendChoice[] {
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
  const places = listBackendChoices(profiles, profile);
  const found = places.find(({ id }) => id === place);
  if (!found) {
    const known = places.map(({ id }) => id).join(', ');
    throw new Refusal(
      `${profile} has no place "${place}" to work in. Choose one of: ${known}.`,
      `${profile} 没有名为“${place}”的运行环境，请另选一个。`,
    );
  }
  // A named SSH machine inherits neither the agent's SSH settings nor its folder.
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

export function chatTarget(profiles: Profiles, profile: string, place?: string): BackendTarget {
  const own = profiles.settings(profile).terminal;
  const settings = place === undefined || place === own.backend ? own : settingsAt(profiles, profile, place);
  return { profile, settings, workspace: chatFolder(profiles, { profile, settings }), work: CHATS };
}

/** A chat in a project works in that folder, unless it has been moved to another machine. */
export function targetOfChat(
  { board, profiles }: WorkspacesContext,
  conversation: Conversation,
): BackendTarget {
  const own = chatTarget(profiles, conversation.profile, placeOf(conversation));
  const project = findProject(board, readValue(conversation, 'project'));
  if (!project || filesAt(own) === 'remote') return own;
  const target = inProject({ ...own, workspace: requirePresent(project).path }, project);
  // They stay in the agent's own folder, where they do not litter the project.
  const attachments = join(own.workspace, 'attachments');
  return existsSync(attachments) ? reading(target, attachments) : target;
}

export const describeTarget = ({ settings, workspace }: BackendTarget): string =>
  `${settings.backend === 'ssh' ? `the SSH host ${settings.ssh_host}` : `the ${settings.backend} backend`}, in ${workspace}`;

/** A directory and exports mean nothing on another machine, and the model has to hear that it is on one. */
export function noteMachine(conversation: Conversation, target: BackendTarget): void {
  const { backend, ssh_host, ssh_port, ssh_user } = target.settings;
  const machine = JSON.stringify(backend === 'ssh' ? [ssh_user, ssh_host, ssh_port] : backend);
  const before = readValue(conversation, 'machine');
  if (before === machine) return;
  conversation.db.transaction(() => {
    storeValue(conversation, 'machine', machine);
    if (before === null) return;
    storeValue(conversation, 'shell', null);
    enqueue(conversation, {
      origin: 'runtime',
      text: `Your shell and file tools now work on ${describeTarget(target)}. Nothing was carried over. ${UNREAD_NOTES}`,
    });
  });
}

/** The folder of a profile's chats on a backend, made if need be. */
export function chatFolder(profiles: Profiles, backend: AgentBackend): string {
  const configured = configuredFolder(profiles, backend);
  if (filesAt(backend) === 'remote')
    return configured ?? (backend.settings.backend === 'ssh' ? sshChats(backend.profile) : REMOTE_CHATS);
  const path = configured ?? join(profiles.dir(backend.profile), 'workspace');
  mkdirSync(path, { recursive: true });
  return path;
}
