// The person's own shells. Each runs on an agent's backend, but with no agent's name or secrets in its environment.
import type { Backend, Terminal } from '#backends/backend.ts';
import type { TerminalInfo, TerminalPlace } from '#shared/api/terminals.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { Refusal } from '#shared/refusal.ts';
import { CHATS } from '../backends/places.ts';
import { backendSpec } from '../backends/spec.ts';
import { readCard } from '../board/cards.ts';
import { chatFolder, terminalFolder } from '../board/workspace.ts';
import type { Host } from '../host.ts';
import { newId } from '../ids.ts';
import type { Screen } from './screen.ts';

export interface OpenTerminal {
  info: TerminalInfo;
  backend: Backend;
  shell: Terminal;
  screen: Screen;
}

/** Until a window has measured itself. */
const FIRST_SIZE = { columns: 100, rows: 12 };

function locate(host: Host, place: TerminalPlace): Pick<TerminalInfo, 'profile' | 'folder' | 'taskTitle'> {
  if ('profile' in place) {
    return { profile: place.profile, folder: chatFolder(host.profiles, place.profile), taskTitle: null };
  }
  const card = readCard(host.board, place.task);
  const profile =
    card.assignee !== null && host.profiles.has(card.assignee) ? card.assignee : DEFAULT_PROFILE;
  return { profile, folder: terminalFolder(host.profiles, card), taskTitle: card.title };
}

export async function openTerminal(host: Host, place: TerminalPlace): Promise<TerminalInfo> {
  const [{ openBackend }, { keepScreen }] = await Promise.all([
    import('#backends/index.ts'),
    import('./screen.ts'),
  ]);
  const where = locate(host, place);
  const id = newId('term', (taken) => host.terminals.has(taken));
  const work = 'task' in place ? place.task : CHATS;
  const spec = backendSpec(host.profiles, where.profile, { workspace: where.folder, work });
  const backend = openBackend({ ...spec, env: { TROUPE_HOME: host.home } }, null);
  const shell = await backend.openTerminal(FIRST_SIZE).catch(async (error: unknown) => {
    await backend.close();
    throw error;
  });

  const info: TerminalInfo = { id, ...where, backend: spec.settings.backend, exitCode: null };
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
