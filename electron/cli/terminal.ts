import type { TerminalOutput } from '#shared/api/terminals.ts';
import type { Cli } from './action.ts';

/** Joins this terminal to one of the host's, until its program ends. Resolves to that program's exit status. */
export async function attachTerminal(cli: Cli, id: string): Promise<number> {
  const { stdin, stdout } = process;
  // The host closes a terminal whose program has ended well, and then refuses whatever names it.
  const closed = (): null => null;
  const type = (text: string): void => void cli.call('terminal.write', { id, text }).catch(closed);
  let changed = Promise.withResolvers<void>();
  const stopListening = cli.on(() => changed.resolve());
  cli.onInterrupt(async () => {
    await cli.call('terminal.close', { id });
    throw new Error('Interrupted.');
  });
  await cli
    .call('terminal.resize', { id, size: { columns: stdout.columns, rows: stdout.rows } })
    .catch(closed);
  stdin.setRawMode(true).setEncoding('utf8').on('data', type);
  try {
    for (let from: number | null = null; ;) {
      changed = Promise.withResolvers();
      const terminal = (await cli.call('terminal.list', {})).find((it) => it.id === id);
      const output: TerminalOutput | null = await cli.call('terminal.read', { id, from }).catch(closed);
      if (!terminal || !output) return 0;
      stdout.write(output.text);
      from = output.end;
      if (output.text) continue;
      if (terminal.exitCode !== null) return terminal.exitCode;
      await changed.promise;
    }
  } finally {
    stopListening();
    stdin.setRawMode(false).off('data', type).pause();
  }
}
