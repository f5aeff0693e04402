// The tour: a throw-away home in which a scripted model works a project's goal with the real board, workers and tools.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { runLocally } from '#host/workspaces/folders/machine.ts';
import { gitAt } from '#host/workspaces/git/git.ts';
import { starters } from '#resources/team/starters.ts';
import { CHECK, filesOf, NAME } from '#resources/tour/bakery.ts';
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
  /** Makes the team and the project, and gives the lead the goal, whose language the script then keeps to. */
  begin(client: HostClient, language: Language): Promise<void>;
  /** Removes the home, so close its host first. */
  close(): Promise<void>;
}

/** Where git is missing it stays a plain folder, whose tasks are reviewed and need no merging. */
async function makeProject(home: string, folder: string, language: Language): Promise<void> {
  for (const [name, text] of Object.entries(filesOf(language))) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
  const { ask } = gitAt({ run: runLocally(home) }, ['-C', folder]);
  await ask('init', '--initial-branch=main', '--template=');
  // The tour's merges must not ask for the person's signing key.
  const settings = {
    'user.name': 'Troupe tour',
    'user.email': 'tour@troupe.invalid',
    'commit.gpgSign': 'false',
  };
  for (const setting of Object.entries(settings)) await ask('config', ...setting);
  await ask('add', '--force', '.');
  await ask('commit', '--message', NAME[language]);
}

export async function startTour({ root = newTourFolder(), pace = PACE } = {}): Promise<Tour> {
  const home = join(root, 'home');
  const project = join(root, 'bakery');
  await mkdir(home);
  const model = await startScriptedModel((request) => ({ ...play(request, project), pace }), {
    models: [MODEL],
  });

  return {
    home,
    async begin({ call }, language) {
      await makeProject(home, project, language);
      await call('setup.finish', {
        connection: { provider: 'custom', baseUrl: model.url, key: { from: 'none' } },
        model: MODEL,
        team: starters.map(({ name }) => name),
        language,
      });
      if (language === 'zh')
        await call('profile.update', { profile: DEFAULT_PROFILE, displayName: '默认助手' });
      const { name } = await call('project.add', {
        path: project,
        name: NAME[language],
        checks: [CHECK],
        reviewer: 'reviewer',
        merge: 'auto',
      });
      await call('goal.create', { text: goal.title[language], project: name, start: true });
    },
    async close() {
      await model.close();
      await rm(root, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
