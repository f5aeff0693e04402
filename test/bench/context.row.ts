import { expect, test } from 'vitest';
import type { Script, ScriptedRequest, Turn } from '#host/edges/tour/scripted-model.ts';
import { calls, done, shell } from '#test/support/team.ts';
import { compare } from './support/figures.ts';
import { startGateway } from './support/home.ts';
import { type Peer, peersOn, WINDOW } from './support/peers.ts';

const STEPS = 150;
const [CACHE_READ, CACHE_WRITE] = [0.1, 1.25];
const SUMMARY = 'What has been done so far. '.repeat(150);

/** A hundred lines of 80 bytes. */
const printing = (step: number) =>
  `seq -f 'step ${String(step).padStart(3, '0')}, line %03g ${'.'.repeat(60)}' 100`;

/** Some agents keep their tools when they ask for a summary. */
const asksForSummary = ({ tools, messages }: ScriptedRequest): boolean =>
  tools.length === 0 || (messages.length > 20 && /\bsummary\b/i.test(messages.at(-1)!.text));

/** Runs the commands, and spends a step on reading again every tenth result that has left the context. */
function longTask(run: Peer['shell'], last: Turn): Script {
  let ran = 0;
  let readAgain = 0;
  return (request) => {
    if (asksForSummary(request)) return SUMMARY;
    const ids = request.messages.flatMap(({ text }) => /read_result with id "(.+)"/.exec(text)?.[1] ?? []);
    if (ids.length > readAgain * 10) return calls('read_result', { id: ids[10 * readAgain++] });
    return ran < STEPS ? run(printing(++ran)) : last;
  };
}

/** In millions of tokens. A request hits the cache as far as an earlier one had the same tools, prompt and messages. */
function billFor(requests: ScriptedRequest[]) {
  type Cache = Map<string, Cache>;
  const cache: Cache = new Map();
  let [read, written] = [0, 0];
  for (const { body, system, messages } of requests) {
    let known = cache;
    for (const part of [(body as { tools?: object[] }).tools ?? [], system, ...messages].map((it) =>
      JSON.stringify(it),
    )) {
      if (known.has(part)) read += part.length / 4e6;
      else written += part.length / 4e6;
      if (!known.has(part)) known.set(part, new Map());
      known = known.get(part)!;
    }
  }
  return { tokens: read + written, cost: read * CACHE_READ + written * CACHE_WRITE };
}

test('context', async () => {
  let script: Script;
  const team = await startGateway((request) => script(request));
  await team.cli.text(['-p', 'ada', 'config', 'set', 'model.context_length', `${WINDOW}`]);
  async function bill(played: Script, work: () => Promise<unknown>) {
    script = played;
    await work();
    const requests = team.requests.splice(0);
    expect(requests.some(({ raw }) => raw.includes(`step ${STEPS}, line 100`))).toBe(true);
    return billFor(requests);
  }
  const troupe = await bill(longTask(shell, done()), async () => {
    const id = await team.create();
    await expect.poll(async () => (await team.show(id)).task.status, { timeout: 200_000 }).toBe('done');
  });
  console.log(
    `A 150-step task: ${troupe.tokens.toFixed(2)} M input tokens, which cost as ${troupe.cost.toFixed(2)} M do uncached`,
  );

  for (const { name, shell: run, run: work } of peersOn(team.model.url)) {
    const peer = await bill(longTask(run, 'Done.'), work);
    const [tokens, cost] = name === 'pi' ? [0.5, 0.8] : [];
    compare('  its input tokens', troupe.tokens, [name, peer.tokens], tokens, 'M');
    compare('  their cost at cache prices', troupe.cost, [name, peer.cost], cost, 'M');
  }
});
