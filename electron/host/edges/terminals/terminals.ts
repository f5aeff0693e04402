// The person's own shells. Each runs on an agent's backend, but with no agent's name or secrets in its environment.
import type { Backend, Terminal } from '#backends/backend.ts';
import { openBackend } from '#backends/index.ts';
import type { Handlers } from '#host/base/handlers.ts';
import { newId } from '#host/base/utils/ids.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { signInCommand } from '#host/edges/runtimes/sign-in.ts';
import { readTask } from '#host/state/board/tasks.ts';
import { conversationAt } from '#host/state/context.ts';
import { terminalFolder } from '#host/workspaces/leases/choose.ts';
import { chatTarget, targetOfChat } from '#host/workspaces/targets/chat-target.ts';
import { backendSpec, type BackendTarget } from '#host/workspaces/targets/target.ts';
import type { terminalApi, TerminalInfo, TerminalPlace } from '#shared/api/terminals.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Screen } from './screen.ts';

export interface OpenTerminal {
  info: TerminalInfo;
  backend: Backend;
  shell: Terminal;
  screen: Screen;
}

/** Until a window has measured itself. */
const FIRST_SIZE = { columns: 100, rows: 12 };

export interface TerminalsContext extends EdgesContext {
  terminals: Map<string, OpenTerminal>;
}

/** Beside a task's run it is in that run's container or sandbox, whoever the task is assigned to. */
function locate(
  host: TerminalsContext,
  place: TerminalPlace,
): { target: BackendTarget; taskTitle: string | null } {
  const { profiles } = host;
  if ('profile' in place) {
    const { profile } = place;
    const session = 'session' in place ? place.session : undefined;
    const target = session
      ? targetOfChat(host, conversationAt(host, { profile, session }))
      : chatTarget(profiles, profile);
    return { target, taskTitle: null };
  }
  const card = readTask(host.board, place.task);
  const run = host.runs.values().find(({ owner }) => owner.claim?.task === card.id);
  if (run) return { target: { ...run.owner.target, sandbox: undefined }, taskTitle: card.title };
  const profile = card.assignee !== null && profiles.has(card.assignee) ? card.assignee : DEFAULT_PROFILE;
  const settings = profiles.settings(profile).terminal;
  return {
    target: { profile, settings, workspace: terminalFolder(profiles, card), work: card.id },
    taskTitle: card.title,
  };
}

export async function openTerminal(host: TerminalsContext, place: TerminalPlace): Promise<TerminalInfo> {
  const { keepScreen } = await import('./screen.ts');
  const { target, taskTitle } = locate(host, place);
  const id = newId('term', (taken) => host.terminals.has(taken));
  const spec = backendSpec(host.profiles, target);
  const signIn =
    'signIn' in place
      ? signInCommand(host.profiles, place.profile, place.signIn === true ? undefined : place.signIn)
      : undefined;
  const backend = openBackend({ ...spec, env: { ...signIn?.env, TROUPE_HOME: host.home } }, null);
  const shell = await backend.openTerminal(FIRST_SIZE, signIn?.command).catch(async (error: unknown) => {
    await backend.close();
    throw error;
  });

  const info: TerminalInfo = {
    id,
    profile: target.profile,
    taskTitle,
    folder: target.workspace,
    backend: spec.settings.backend,
    exitCode: null,
  };
  const screen = keepScreen(shell, FIRST_SIZE, () => host.emit({ type: 'terminal.output', id }));
  host.terminals.set(id, { info, backend, shell, screen });
  shell.onExit((code) => {
    if (!host.terminals.has(id)) return;
    if (code === 0) return void closeTerminal(host, id).catch(host.fault);
    // Its last words may say what went wrong, so they stay on the screen.
    info.exitCode = code;
    host.emit({ type: 'terminals.changed' });
  });
  host.emit({ type: 'terminals.changed' });
  return info;
}

export function requireTerminal(host: TerminalsContext, id: string): OpenTerminal {
  const terminal = host.terminals.get(id);
  if (terminal) return terminal;
  throw new Refusal('That terminal has closed. Open a new one.', '该终端已关闭，请新建一个。');
}

/** Ends the shell and all that it started. */
export async function closeTerminal(host: TerminalsContext, id: string): Promise<void> {
  const terminal = host.terminals.get(id);
  if (!terminal) return;
  host.terminals.delete(id);
  host.emit({ type: 'terminals.changed' });
  await terminal.backend.close().finally(() => terminal.screen.dispose());
}

/** One agent's, or else all. */
export async function closeTerminals(host: TerminalsContext, profile?: string): Promise<void> {
  const closing = [...host.terminals.values()].filter(({ info }) => !profile || info.profile === profile);
  await Promise.all(closing.map(({ info }) => closeTerminal(host, info.id).catch(host.fault)));
}

/** A shell stays in its agent's folder when that is renamed. */
export function renameInTerminals(host: TerminalsContext, from: string, to: string): void {
  for (const { info } of host.terminals.values()) if (info.profile === from) info.profile = to;
  host.emit({ type: 'terminals.changed' });
}

export const terminalHandlers: Handlers<typeof terminalApi, TerminalsContext> = {
  'terminal.list': (host) => Array.from(host.terminals.values(), ({ info }) => info),
  'terminal.open': (host, { place }) => openTerminal(host, place),
  'terminal.read': (host, { id, from }) => requireTerminal(host, id).screen.read(from),
  'terminal.write'(host, { id, text }) {
    const { info, shell } = requireTerminal(host, id);
    if (info.exitCode === null) shell.write(text);
  },
  'terminal.resize': (host, { id, size }) => requireTerminal(host, id).screen.resize(size),
  'terminal.close': (host, { id }) => closeTerminal(host, id),
};
