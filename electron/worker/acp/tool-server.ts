// Serves Troupe's tools to an agent over MCP, on any backend. The agent starts `sh` as a stdio server, which relays
// through named pipes in a private folder. So it needs no port, no token and no program there, and the pipes lead to
// this one run: the connection is its authority.
import { createInterface } from 'node:readline';
import type { McpServer } from '@agentclientprotocol/sdk/unstable';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import type { Backend, Program } from '#backends/backend.ts';
import type { ToolSpec } from '#shared/channel.ts';
import { mcpServerOf } from '#shared/mcp-server.ts';
import { Refusal } from '#shared/refusal.ts';
import { quote } from '#shared/text.ts';

export const SERVER_NAME = 'troupe';

/** Prints its folder, and then the number of each relay that wants to be served. */
const LISTEN = `folder=$(mktemp -d "\${TMPDIR:-/tmp}/troupe-XXXXXX") && mkfifo "$folder/relays" && exec 3<>"$folder/relays" || exit
echo "$folder"; cat <&3 & cat >/dev/null; rm -rf "$folder"; kill $!`;

/** BusyBox's `cat` keeps a pipe locked while it waits for a socket, so that nobody can read what it has written. */
const COPY = 'dd bs=65536 2>/dev/null';

/** `$0` is the folder. */
const RELAY = `mkfifo "$0/$$.in" "$0/$$.out" && echo $$ >"$0/relays" || exit; ${COPY} <"$0/$$.out" & exec ${COPY} >"$0/$$.in"`;

export interface ToolServer {
  /** How the agent reaches it. */
  server: McpServer;
  close(): Promise<void>;
}

export async function serveTools(
  backend: Backend,
  tools: ToolSpec[],
  call: Parameters<typeof mcpServerOf>[1],
): Promise<ToolServer> {
  const listener = await backend.spawn(LISTEN);
  listener.stderr.resume();
  const lines = createInterface(listener.stdout)[Symbol.asyncIterator]();
  const folder = (await lines.next()).value as string | undefined;
  if (!folder) {
    throw new Refusal(
      'The agent could not be given its tools: its machine lacks the working folder, or a temporary folder that can hold a named pipe.',
      '无法向智能体提供工具：它所在的机器上缺少工作文件夹，或缺少可创建命名管道的临时文件夹。',
    );
  }

  const relays: Promise<Program>[] = [];
  async function serve(name: string): Promise<Program> {
    const [input, output] = ['in', 'out'].map((end) => quote(`${folder}/${name}.${end}`));
    const relay = await backend.spawn(`${COPY} <${input} & exec ${COPY} >${output}`);
    relay.stderr.resume();
    serveStdio(() => mcpServerOf(tools, call), {
      transport: new StdioServerTransport(relay.stdout, relay.stdin),
    });
    return relay;
  }
  void (async () => {
    for await (const name of lines) {
      if (!/^\d+$/.test(name)) continue;
      const relay = serve(name);
      relays.push(relay);
      // The agent then reports a server that did not start.
      relay.catch(() => {});
    }
  })();

  return {
    server: { name: SERVER_NAME, command: '/bin/sh', args: ['-c', RELAY, folder], env: [] },
    async close() {
      listener.stdin.end();
      await Promise.allSettled([listener.closed, ...relays.map(async (relay) => (await relay).end())]);
    },
  };
}
