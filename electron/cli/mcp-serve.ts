import { finished } from 'node:stream/promises';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { mcpServerOf } from '#shared/mcp-server.ts';
import { answerOf } from '#shared/refusal.ts';
import { specOf } from '#shared/tools/spec.ts';
import type { Cli } from './action.ts';
import { servedTools } from './mcp-tools.ts';

/** Serves the board over stdin and stdout, until the client goes. */
export async function serveBoard(cli: Cli): Promise<void> {
  const tools = new Map(Object.entries(servedTools));
  const specs = Array.from(tools, ([name, tool]) => specOf(name, tool));
  serveStdio(() =>
    mcpServerOf(specs, async (name, args) => {
      const tool = tools.get(name);
      if (!tool) return { text: `There is no tool "${name}".`, isError: true };
      const answer = await answerOf(() => tool.run(cli, args));
      return { text: answer.ok ? JSON.stringify(answer.value) : answer.error.en, isError: !answer.ok };
    }),
  );
  // A signal is how many clients say goodbye.
  cli.onInterrupt(() => {});
  await finished(process.stdin);
}
