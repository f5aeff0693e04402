import type { terminalApi } from '#shared/api/terminals.ts';
import type { Handlers } from '../handlers.ts';
import { closeTerminal, openTerminal, requireTerminal } from './terminals.ts';

export const terminalHandlers: Handlers<typeof terminalApi> = {
  'terminal.list': (host) => Array.from(host.terminals.values(), ({ info }) => info),
  'terminal.open': (host, { place }) => openTerminal(host, place),
  'terminal.read': (host, { id, from }) => requireTerminal(host, id).screen.read(from),
  'terminal.write'(host, { id, text }) {
    const { info, shell } = requireTerminal(host, id);
    if (info.exitCode === null) shell.write(text);
    return null;
  },
  'terminal.resize'(host, { id, size }) {
    requireTerminal(host, id).screen.resize(size);
    return null;
  },
  async 'terminal.close'(host, { id }) {
    await closeTerminal(host, id);
    return null;
  },
};
