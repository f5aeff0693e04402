// A model that has any agent run one command after another, and times the steps.
import { expect } from 'vitest';
import type { Script, Turn } from '#host/edges/tour/scripted-model.ts';
import { done, shell } from '#test/support/team.ts';
import type { startGateway } from './home.ts';
import type { Peer } from './peers.ts';

export const STEPS = 50;

export function stepTimer() {
  let play: Script;

  /** The time from each answer to the next request. `end` is called with the last request. */
  async function time(
    turnOf: Peer['shell'],
    end: () => Turn,
    work: () => Promise<unknown>,
  ): Promise<number[]> {
    const gaps: number[] = [];
    let answered: number | undefined;
    play = ({ messages }) => {
      if (answered) gaps.push(performance.now() - answered);
      if (answered)
        expect(messages.findLast(({ role }) => role === 'tool')!.text).toContain(`step-${gaps.length}`);
      answered = performance.now();
      return gaps.length < STEPS ? turnOf(`echo step-$((${gaps.length} + 1))`) : end();
    };
    await work();
    expect(gaps).toHaveLength(STEPS);
    return gaps;
  }

  // Some agents also ask their model for a title, and offer it no tools then.
  const script: Script = (request) => (request.tools.length === 0 ? 'A title' : play(request));

  return {
    script,
    ofPeer: (peer: Peer) => time(peer.shell, () => 'Done.', peer.run),
    ofTask(team: Awaited<ReturnType<typeof startGateway>>) {
      const finished = Promise.withResolvers<void>();
      const end = () => (finished.resolve(), done());
      return time(shell, end, async () => {
        const id = await team.create();
        // Asking after the task earlier would take the host's time.
        await finished.promise;
        await team.until(id, 'done');
      });
    },
  };
}
