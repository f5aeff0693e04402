// The tour: a throw-away home in which a scripted model works a job through the real board, workers and tools.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { realPath } from '#host/base/files/paths.ts';
import { starters } from '#resources/team/starters.ts';
import { goal } from '#resources/tour/goal.ts';
import type { HostClient } from '#shared/api/index.ts';
import type { Language } from '#shared/desktop.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { newTourFolder } from './folder.ts';
import { play } from './play.ts';
import { startScriptedModel } from './scripted-model.ts';

const MODEL = 'scripted';

/** Milliseconds between words: slow enough to read along. */
const PACE = 80;

export interface Tour {
  home: string;
  /** Makes the team and gives its lead the goal, whose language the script then keeps to. */
  begin(client: HostClient, language: Language): Promise<void>;
  /** Removes the home, so close its host first. */
  close(): Promise<void>;
}

export async function startTour({ root = newTourFolder(), pace = PACE } = {}): Promise<Tour> {
  const home = join(root, 'home');
  const sources = join(root, 'personas');
  await Promise.all([mkdir(home), mkdir(sources)]);
  const model = await startScriptedModel((request) => ({ ...play(request, sources), pace }), {
    models: [MODEL],
  });

  return {
    home,
    async begin({ call }, language) {
      for (const { displayName, persona } of starters)
        await writeFile(join(sources, `${displayName[language]}.persona.md`), persona[language]);
      await call('setup.finish', {
        connection: { provider: 'custom', baseUrl: model.url, key: { from: 'none' } },
        model: MODEL,
        team: starters.map(({ name }) => name),
        language,
      });
      if (language === 'zh')
        await call('profile.update', { profile: DEFAULT_PROFILE, displayName: '默认助手' });
      await call('approvals.add', {
        profile: goal.assignee,
        list: 'allow',
        pattern: `kanban_create dir:${realPath(sources)}`,
      });
      await call('goal.create', { text: goal.title[language], lead: goal.assignee, start: true });
    },
    async close() {
      await model.close();
      await rm(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
