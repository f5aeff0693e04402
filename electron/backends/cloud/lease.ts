// A cloud sandbox is not told when this side dies, so what runs there has a lease that must be renewed.
import { quote } from '#shared/text.ts';
import type { Terminal } from '../backend.ts';
import { endScopeCommand } from '../shell/scripts.ts';
import type { Channel, Transport } from '../transport.ts';

/** How long a sandbox goes on costing money after the last thing in it has ended. */
export const IDLE_MINUTES = 5;

const LEASE_SECONDS = 60;
const FORGOTTEN_TERMINAL_MS = 30 * 60_000;

/** Each line on its stdin renews the lease, and the end of its stdin gives it back. */
const keeper = (scope: string, seconds: number): string => `
lease=$(mktemp) || exit
exec 3<&0 >/dev/null 2>&1
{ while read -r line; do : >"$lease"; done <&3; rm -f "$lease"; kill -s USR1 $$; } &
trap 'kill $!; exit' USR1
trap 'kill $renewer' EXIT
renewer=$!
while :; do sleep ${seconds} & wait $!; rm "$lease" || break; done
${endScopeCommand(scope)}`;

interface Lease {
  /** Everything marked with it is killed when the lease runs out. */
  scope: string;
  seconds?: number;
  /** Tells the service that the sandbox is in use. */
  onRenew?(): Promise<unknown>;
}

/** A terminal that nobody types in, and that prints nothing, must not keep a sandbox running. */
function hangingUpWhenForgotten(terminal: Terminal): Terminal {
  const idle = setTimeout(() => void terminal.close(), FORGOTTEN_TERMINAL_MS).unref();
  terminal.onExit(() => clearTimeout(idle));
  return {
    ...terminal,
    onData: (listener) =>
      terminal.onData((text) => {
        idle.refresh();
        listener(text);
      }),
  };
}

/** The transport, with the lease held for as long as it has a channel or a terminal open. */
export function leased(transport: Transport, { scope, seconds = LEASE_SECONDS, ...lease }: Lease): Transport {
  let open = 0;
  let held: Promise<Channel> | undefined;
  let renewal: NodeJS.Timeout | undefined;

  function hold(): Promise<Channel> {
    held ??= transport.exec(keeper(scope, seconds)).then(
      (channel) => {
        channel.stdin.on('error', () => {});
        channel.stdout.resume();
        channel.stderr.resume();
        void channel.closed.then(() => (held = undefined));
        return channel;
      },
      (error: unknown) => {
        held = undefined;
        throw error;
      },
    );
    return held;
  }

  async function renew(): Promise<void> {
    if (open === 0) return;
    (await hold()).stdin.write('\n');
    await lease.onRenew?.();
  }

  async function under<T>(start: () => Promise<T>, ended: (started: T) => Promise<unknown>): Promise<T> {
    // A renewal that fails is tried again at the next.
    renewal ??= setInterval(() => void renew().catch(() => {}), (seconds * 1000) / 4).unref();
    (await hold()).stdin.write('\n');
    const started = await start();
    open += 1;
    void ended(started).then(() => (open -= 1));
    return started;
  }

  return {
    ...transport,
    exec: (script) =>
      under(
        () => transport.exec(`export TROUPE_SCOPE=${quote(scope)}; exec sh -c ${quote(script)}`),
        (channel) => channel.closed,
      ),
    openTerminal: (script, size) =>
      under(
        async () => hangingUpWhenForgotten(await transport.openTerminal(script, size)),
        (terminal) => new Promise((resolve) => terminal.onExit(resolve)),
      ),
    async close() {
      clearInterval(renewal);
      const channel = await held?.catch(() => undefined);
      channel?.stdin.end();
      await channel?.closed;
      await transport.close?.();
    },
  };
}
