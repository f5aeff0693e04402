// Takes each step once at its usual size and once at ten times that.
import { test } from 'vitest';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { compare, timed } from './figures.ts';
import { startGateway } from './home.ts';
import { watchStalls } from './stalls.ts';

export type Team = Awaited<ReturnType<typeof startGateway>>;
type Take = (measure: string, work: () => Promise<unknown>, on?: Team) => Promise<void>;

/** Goes through `steps` at each size, in a new home. Ten times the work may take ten times as long. */
export const tenfoldWith =
  (script: Script) =>
  (name: string, usual: number, steps: (team: Team, size: number, take: Take) => Promise<void>) =>
    test(`ten times the ${name}`, async () => {
      const atUsual = new Map<string, number>();
      for (const size of [usual, 10 * usual]) {
        const team = await startGateway(script);
        await steps(team, size, async (measure, work, on = team) => {
          const stalls = watchStalls(on);
          const ms = await stalls.during(() => timed(work));
          if (size === usual) return void atUsual.set(measure, ms);
          compare(
            `${size.toLocaleString('en')} ${name}: ${measure}`,
            ms,
            ['a tenth', atUsual.get(measure)!],
            10,
          );
          stalls.report();
        });
      }
    });
