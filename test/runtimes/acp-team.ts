import type { Script } from '#host/edges/tour/scripted-model.ts';
import type { Message } from '#shared/session.ts';
import { acpSettings, type Trait } from '#test/support/acp-runtime.ts';
import { startTeam } from '#test/support/team.ts';

export const callsIn = (messages: Message[]) =>
  messages.flatMap((message) => (message.role === 'assistant' ? message.calls : []));

/** A team in which ada runs on the tests' own ACP agent, and bob on Troupe's loop. */
export async function startAcpTeam(
  script: Script,
  traits: Trait[] = [],
  config: Record<string, string> = {},
) {
  const team = await startTeam(script, { agents: ['ada', 'bob'], config });
  const set = (values: Record<string, string | string[] | number | boolean | null>, profile = 'ada') =>
    team.call('config.set', { profile, values });
  await set(acpSettings(team.model.url, 'ada', ...traits));
  const transcript = (session: string) => team.call('session.show', { profile: 'ada', session });
  const messagesOf = async (task: string) =>
    (await transcript((await team.show(task)).runs[0]!.session)).messages;
  const item = async () => (await team.call('inbox.list', {}))[0]!;
  return { ...team, set, transcript, messagesOf, item };
}
