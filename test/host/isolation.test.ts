import { expect, test } from 'vitest';
import { agentOf, calls, done, inTurn, shell, startTeam } from '#test/support/team.ts';

const AGENTS = ['ada', 'bob'];
const otherThan = (agent?: string) => (agent === 'ada' ? 'bob' : 'ada');

test("two agents running at once never see each other's memory, skills, history or secrets", async () => {
  // Each waits for the other at every step, so both are always running, and each looks after the other has written.
  const waiting = new Map<number, () => void>();
  const meet = (step: number) =>
    new Promise<void>((resolve) => {
      const other = waiting.get(step);
      if (!other) return void waiting.set(step, resolve);
      waiting.delete(step);
      other();
      resolve();
    });
  const steps = (agent?: string) =>
    inTurn(
      calls('memory', { action: 'add', target: 'memory', content: `${agent}private fact` }),
      calls('skill_manage', {
        action: 'create',
        name: `${agent}-way`,
        content: `---\ndescription: ${agent}private skill\n---\n`,
      }),
      calls('skills_list'),
      calls('skill_view', { name: `${otherThan(agent)}-way` }),
      calls('session_search', { query: 'diary' }),
      shell('env | grep -i -e private -e _KEY'),
      done(),
    );
  const { call, create, until, chat, requests } = await startTeam(
    async (request) => {
      await meet(request.step);
      const agent = agentOf(request);
      return request.tools.includes('kanban_complete')
        ? steps(agent)(request)
        : `My diary: ${agent}private day.`;
    },
    {
      agents: AGENTS,
      config: Object.fromEntries(AGENTS.map((name) => [name, 'terminal: { env_passthrough: [ada, bob] }'])),
    },
  );
  // Too short to be masked, so that a leak would show.
  for (const profile of AGENTS)
    await call('secret.set', { profile, key: profile, value: `${profile}private` });

  const chats = () => Promise.all(AGENTS.map((profile) => chat('How was your day?', { profile })));
  await chats();
  await Promise.all(AGENTS.map(async (assignee) => until(await create({ assignee }), 'done')));
  await chats();

  for (const agent of AGENTS) {
    const own = requests.filter((request) => agentOf(request) === agent);
    const [lastOfTask, nextChat] = own.slice(-2);
    expect(nextChat!.system).toMatch(new RegExp(`${agent}private skill[^]*${agent}private fact`));
    expect(lastOfTask!.raw).toContain(`${agent}private day`);
    expect(lastOfTask!.raw).toContain(`${agent}=${agent}private`);
    expect(own.map(({ raw }) => raw).join()).not.toMatch(new RegExp(`${otherThan(agent)}private|MODEL_KEY`));
  }
});
