// An agent's backends. Its lasting Docker containers go when the person asks, and when its name is given up.
import type { Handlers } from '#host/base/handlers.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { readSession } from '#host/state/sessions/sessions.ts';
import { chatIn } from '#host/work/chat/send.ts';
import { releaseTask } from '#host/work/tasks/dispatch/remote-runs.ts';
import { describeSandbox, fallbackOf } from '#host/workspaces/sandbox/describe.ts';
import { chatTarget, listBackendChoices, placeOf, switchChat } from '#host/workspaces/targets/chat-target.ts';
import { testBackend } from '#host/workspaces/targets/ready.ts';
import { backendSpec } from '#host/workspaces/targets/target.ts';
import type { backendApi } from '#shared/api/backends.ts';
import type { BackendSpec } from '#shared/backend.ts';
import { Refusal } from '#shared/refusal.ts';

const remove = async (spec: BackendSpec): Promise<number> =>
  (await import('#backends/docker/remove.ts')).removeContainers(spec);

function dockerSpec({ profiles }: EdgesContext, profile: string): BackendSpec {
  const settings = { ...profiles.settings(profile).terminal, backend: 'docker', container_persistent: false };
  return backendSpec(profiles, { profile, settings, workspace: '/', work: 'removal' });
}

export function resetContainers(host: EdgesContext, profile: string): Promise<number> {
  if (host.runs.values().some(({ conversation }) => conversation.profile === profile)) {
    throw new Refusal(
      `${profile} is working now. Stop it, or wait until it is done.`,
      `${profile} 正在工作。请先停止它，或等它完成。`,
    );
  }
  return remove(dockerSpec(host, profile));
}

/** Otherwise the next agent of that name would inherit them. Neither broken settings nor a stopped engine prevent `work`. */
export async function leavingContainers<T>(
  host: EdgesContext,
  profile: string,
  work: () => Promise<T>,
): Promise<T> {
  let spec: BackendSpec | undefined;
  try {
    if (host.profiles.settings(profile).terminal.backend === 'docker') spec = dockerSpec(host, profile);
  } catch {
    return work();
  }
  const result = await work();
  if (spec) await remove(spec).catch(host.fault);
  return result;
}

export const backendHandlers: Handlers<typeof backendApi, EdgesContext> = {
  'backend.places': (host, { profile, session }) =>
    listBackendChoices(host.profiles, profile, session && placeOf({ ...host.sessions.of(profile), session })),

  'backend.test': async (host, { profile, place, trust }) =>
    testBackend(host, chatTarget(host.profiles, profile, place), trust),

  'backend.sandbox': (host, { profile }) => describeSandbox(host, profile),

  'backend.fallback': (host, { profile }) => fallbackOf(host, profile),

  'backend.switch'(host, { profile, session, place }) {
    const conversation = chatIn(host, profile, session);
    chatTarget(host.profiles, profile, place);
    // The calls that it has already decided on were meant for the other machine.
    if (readSession(conversation).state !== 'idle') {
      throw new Refusal(
        'The agent is in the middle of a reply. Let it finish, or stop it, and then move the chat.',
        '智能体正在回复。请等它结束或先停止它，再切换运行环境。',
      );
    }
    const isOwn = place === host.profiles.settings(profile).terminal.backend;
    switchChat(conversation, isOwn ? {} : { person: place });
  },

  'backend.reset': async (host, { profile }) => ({ removed: await resetContainers(host, profile) }),

  'task.release': (host, { id }) => releaseTask(host, id),
};
