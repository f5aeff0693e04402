// A second runtime, which has no model and uses nothing but the interface.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { features } from '#host/app/features.ts';
import type { Runtime } from '#host/runs/runtime.ts';
import type { RunEnd, RunSteps } from '#shared/channel.ts';
import { Refusal } from '#shared/refusal.ts';
import { startTeam } from '#test/support/team.ts';

/** Says that it is done each time that it is spoken to, with its number of tries. */
async function keepCompleting(steps: RunSteps, heard: string[]): Promise<RunEnd> {
  for (let tries = 1; ; tries += 1) {
    const step = await steps.nextStep();
    if ('end' in step) return step.end;
    heard.push(...step.messages.map(({ text }) => text));
    const call = { id: `c${tries}`, name: 'kanban_complete', arguments: `{"summary":"Try ${tries}"}` };
    const reply = { text: '', reasoning: '', calls: [call], provider: 'other', model: 'other', usage: null };
    const admission = await steps.admitCall({ message: (await steps.storeReply(reply)).id, position: 0 });
    if (admission.kind === 'settled') heard.push(admission.call.result!.text);
  }
}

async function teamOn(changes: Partial<Runtime> = {}) {
  const heard: string[] = [];
  const runtime: Runtime = {
    capabilities: { compacts: false },
    require: () => ({ account: 'other', models: [] }),
    start: (_setup, steps) => ({
      ended: Promise.resolve().then(() => keepCompleting(steps, heard)),
      stop() {},
      suspend() {},
    }),
    ...changes,
  };
  const spy = vi.spyOn(features, 'runtimeOf').mockReturnValue(runtime);
  onTestFinished(() => spy.mockRestore());
  const team = await startTeam(() => 'Never asked.');
  writeFileSync(join(team.folderOf('ada'), 'config.yaml'), '');
  return { ...team, heard };
}

test('an agent with no model is briefed, checked and done', async () => {
  const team = await teamOn();
  const id = await team.create({ body: 'Count the sheep.', checks: ['test -e seen || ! touch seen'] });
  expect((await team.until(id, 'done')).task.summary).toBe('Try 2');
  expect(team.heard).toEqual([
    expect.stringContaining('Count the sheep.'),
    expect.stringContaining('failed with exit code 1'),
    'The task is done.',
  ]);
  expect(team.requests).toEqual([]);
});

test('a task waits with the runtime’s own reason', async () => {
  const team = await teamOn({
    require() {
      throw new Refusal('Sign in first.', '请先登录。');
    },
  });
  expect((await team.show(await team.create())).task.waiting?.message).toBe('Sign in first.');
});

test('a chat is not compacted when its runtime cannot do that', async () => {
  const team = await teamOn({
    start: () => ({ ended: Promise.resolve({ kind: 'finished' }), stop() {}, suspend() {} }),
  });
  const { session } = await team.chat('Hello.');
  await expect(team.call('chat.compact', { profile: 'ada', session: session.id })).rejects.toThrow(
    'shortens its own',
  );
});
