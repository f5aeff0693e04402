import { expect, test } from 'vitest';
import type { Script, ScriptedRequest } from '#host/edges/tour/scripted-model.ts';
import { calls, done, shell } from '#test/support/team.ts';
import { compare } from './support/figures.ts';
import { startGateway } from './support/home.ts';
import { piOn, WINDOW } from './support/pi.ts';

const STEPS = 150;
const [CACHE_READ, CACHE_WRITE] = [0.1, 1.25];
const SUMMARY = 'What has been done so far. '.repeat(150);

/** A hundred lines of 80 bytes. */
const printing = (step: number) =>
  `seq -f 'step ${String(step).padStart(3)}, line %03g ${'.'.repeat(60)}' 100`;

/** Runs the commands, and spends a step on reading again every tenth result that has left the context. */
function longTask(): Script {
  let ran = 0;
  let readAgain = 0;
  return ({ tools, messages }) => {
    if (tools.length === 0) return SUMMARY;
    const ids = messages.flatMap(({ text }) => /read_result with id "(.+)"/.exec(text)?.[1] ?? []);
    if (ids.length > readAgain * 10) return calls('read_result', { id: ids[10 * readAgain++] });
    const isPi = tools.includes('bash');
    if (ran === STEPS) return isPi ? 'Done.' : done();
    const command = printing(++ran);
    return isPi ? calls('bash', { command }) : shell(command);
  };
}

/** In millions of tokens. A request hits the cache as far as an earlier one had the same tools and messages. */
function billFor(requests: ScriptedRequest[]) {
  type Cache = Map<string, Cache>;
  const cache: Cache = new Map();
  let [read, written] = [0, 0];
  for (const { body } of requests) {
    const { tools = [], messages } = body as { tools?: object[]; messages: object[] };
    let known = cache;
    for (const part of [tools, ...messages].map((it) => JSON.stringify(it))) {
      if (known.has(part)) read += part.length / 4e6;
      else written += part.length / 4e6;
      if (!known.has(part)) known.set(part, new Map());
      known = known.get(part)!;
    }
  }
  return { tokens: read + written, cost: read * CACHE_READ + written * CACHE_WRITE };
}

test('context', async () => {
  let script = longTask();
  const team = await startGateway((request) => script(request));
  await team.cli.text(['-p', 'ada', 'config', 'set', 'model.context_length', `${WINDOW}`]);
  function bill() {
    const requests = team.requests.splice(0);
    expect(requests.at(-1)!.raw).toContain(`step ${STEPS}, line 100`);
    return billFor(requests);
  }
  await team.until(await team.create(), 'done');
  const troupe = bill();

  const runPi = piOn(team.model.url);
  if (!runPi)
    return console.log(
      `A 150-step task: ${troupe.tokens.toFixed(2)} M input tokens, costing as ${troupe.cost.toFixed(2)} M`,
    );
  script = longTask();
  await runPi();
  const pi = bill();
  compare('Input tokens of a 150-step task', troupe.tokens, ['pi', pi.tokens], 0.5, 'M');
  compare('  their cost at cache prices, as plain tokens', troupe.cost, ['pi', pi.cost], 0.8, 'M');
});
