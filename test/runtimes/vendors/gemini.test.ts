import { describe, expect, test } from 'vitest';
import { findAdapter } from '#host/agents/adapters/locate.ts';
import { conformance } from './conformance.ts';
import { cannotRun, gemini, inOrder, vendorsHome } from './vendors.ts';

// Gemini is slow to start, so CI does not install it.
describe.skipIf(!findAdapter('gemini'))('where it is installed', () => {
  conformance(gemini);

  test.skipIf(cannotRun(gemini))('it has only Troupe’s checklist for its plan', async () => {
    const todos = [{ content: 'Count the herons', status: 'in_progress' }];
    const home = await vendorsHome(inOrder(gemini.troupe('todo', { todos })), { ada: gemini });
    const team = await home.attach();
    const { session } = await team.chat('Plan the count.');
    expect(home.asked()[0]!.tools).not.toContain('write_todos');
    expect(await team.call('session.todos', { profile: 'ada', session: session.id })).toEqual(todos);
  });
});
