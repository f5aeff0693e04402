// The tour: a throw-away home in which a scripted model works a job through the real board, workers and tools.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { starters } from '#resources/team/starters.ts';
import { goal } from '#resources/tour/goal.ts';
import type { HostClient } from '#shared/api/index.ts';
import { newTourFolder } from './folder.ts';
import { play } from './play.ts';
import { startScriptedModel } from './scripted-model.ts';

const MODEL = 'scripted';

/** Milliseconds between words: slow enough to read along. */
const PACE = 80;

export interface Tour {
  home: string;
  /** Makes the team and gives its lead the goal. */
  begin(client: HostClient): Promise<void>;
  /** Removes the home, so close its host first. */
  close(): Promise<void>;
}

export async function startTour({ root = newTourFolder(), pace = PACE } = {}): Promise<Tour> {
  const home = join(root, 'home');
  const sources = join(root, 'personas');
  await Promise.all([mkdir(home), mkdir(sources)]);
  for (const { name, persona } of starters) await writeFile(join(sources, `${name}.persona.md`), persona);
  const model = await startScriptedModel((request) => ({ ...play(request, sources), pace }), {
    models: [MODEL],
  });

  return {
    home,
    async begin({ call }) {
      await call('setup.finish', {
        connection: { provider: 'custom', baseUrl: model.url, key: { from: 'none' } },
        model: MODEL,
        team: starters.map(({ name }) => name),
      });
      await call('goal.create', { text: goal.title, lead: goal.assignee, start: true });
    },
    async close() {
      await model.close();
      await rm(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
