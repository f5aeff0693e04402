// The person's own shells. Each runs on an agent's backend, but with no agent's name or secrets in its environment.
import type { Backend, Terminal } from '#backends/backend.ts';
import { openBackend } from '#backends/index.ts';
import type { TerminalInfo, TerminalPlace } from '#shared/api/terminals.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { chatSite, placeOf } from '../backends/places.ts';
import { backendSpec, type Purpose } from '../backends/spec.ts';
import { readCard } from '../board/cards.ts';
import { terminalFolder } from '../board/workspace.ts';
import type { Host } from '../host.ts';
import { newId } from '../ids.ts';
import { conversationIn } from '../sessions/sessions.ts';
import type { Screen } from './screen.ts';

export interface OpenTerminal {
  info: TerminalInfo;
  backend: Backend;
  shell: Terminal;
  screen: Screen;
}

/** Until a window has measured itself. */
const FIRST_SIZE = { columns: 100, rows: 12 };

/** Beside a task's run it is in that run's container or sandbox, whoever the task is assigned to. */
function locate(
  host: Host,
  place: TerminalPlace,
): Pick<TerminalInfo, 'profile' | 'taskTitle'> & { site: Purpose } {
  const { profiles } = host;
  if ('profile' in place) {
    const { profile, session } = place;
    const moved = session && placeOf(conversationIn(host.sessions.of(profile), session));
    return { profile, site: chatSite(profiles, profile, moved), taskTitle: null };
  }
  const card = readCard(host.board, place.task);
  const run = host.runs.values().find(({ owner }) => owner.card?.task === card.id);
  if (run) return { profile: run.conversation.profile, site: run.site, taskTitle: card.title };
  const profile = card.assignee !== null && profiles.has(card.assignee) ? card.assignee : DEFAULT_PROFILE;
  return {
    profile,
    site: { workspace: terminalFolder(profiles, card), work: card.id },
    taskTitle: card.title,
  };
}

export async function openTerminal(host: Host, place: TerminalPlace): Promise<TerminalInfo> {
  const { keepScreen } = await import('./screen.ts');
  const { site, ...where } = locate(host, place);
  const id = newId('term', (taken) => host.terminals.has(taken));
  const spec = backendSpec(host.profiles, where.profile, site);
  const backend = openBackend({ ...spec, env: { TROUPE_HOME: host.home } }, null);
  const shell = await backend.openTerminal(FIRST_SIZE).catch(async (error: unknown) => {
    await backend.close();
    throw error;
  });

  const info: TerminalInfo = {
    id,
    ...where,
    folder: site.workspace,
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

export function requireTerminal(host: Host, id: string): OpenTerminal {
  const terminal = host.terminals.get(id);
  if (terminal) return terminal;
  throw new Refusal('That terminal has closed. Open a new one.', '该终端已关闭，请新建一个。');
}

/** Ends the shell and all that it started. */
export async function closeTerminal(host: Host, id: string): Promise<void> {
  const terminal = host.terminals.get(id);
  if (!terminal) return;
  host.terminals.delete(id);
  host.emit({ type: 'terminals.changed' });
  await terminal.backend.close().finally(() => terminal.screen.dispose());
}

export async function closeTerminals(host: Host): Promise<void> {
  await Promise.all(
    host.terminals
      .keys()
      .toArray()
      .map((id) => closeTerminal(host, id).catch(host.fault)),
  );
}
