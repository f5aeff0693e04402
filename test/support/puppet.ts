// A team whose agents make whatever tool calls a test asks of them, through a real host and real workers.
import type { ToolResult } from '#shared/session.ts';
import { startTeam } from './team.ts';

type Call = [name: string, args?: unknown];

export async function startPuppets(options?: Parameters<typeof startTeam>[1]) {
  const team = await startTeam(({ messages }) => {
    // A note from the runtime may follow the order.
    const unanswered = messages.slice(messages.findLastIndex(({ role }) => role !== 'user') + 1);
    const wanted = /^Call: (.*)/m.exec(unanswered.map(({ text }) => text).join('\n'))?.[1];
    return wanted ? { calls: JSON.parse(wanted) } : 'Done.';
  }, options);

  /** One chat. `invoke` makes a call in a turn of its own, and `invokeAll` makes several in one reply. */
  function chatOf(profile = 'ada') {
    let session: string | undefined;
    async function begin(...calls: Call[]) {
      const text = `Call: ${JSON.stringify(calls.map(([name, args = {}]) => ({ name, args })))}`;
      session = (await team.call('chat.send', { profile, session, text })).id;
      return { profile, session };
    }
    async function invokeAll(...calls: Call[]): Promise<ToolResult[]> {
      const where = await begin(...calls);
      await team.call('chat.wait', where);
      const { messages } = await team.call('session.show', where);
      const made = messages.flatMap((message) => (message.role === 'assistant' ? message.calls : []));
      return made.slice(-calls.length).map(({ result }) => result!);
    }
    return {
      session: () => session!,
      begin,
      invokeAll,
      invoke: async (...call: Call) => (await invokeAll(call))[0]!,
    };
  }

  /** The tools that a new chat is told of. */
  async function offered(profile = 'ada'): Promise<string[]> {
    await team.chat('Hello.', { profile });
    return team.requests.at(-1)!.tools;
  }

  const set = (values: Record<string, string | string[] | number | boolean | null>, profile = 'ada') =>
    team.call('config.set', { profile, values });

  return { ...team, chatOf, offered, set };
}
