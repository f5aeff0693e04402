// The importers are loaded on first use, as most runs of the host never need them.
import type { movingApi } from '#shared/api/moving.ts';
import type { Handlers } from '../handlers.ts';
import { findHermes } from './hermes/home.ts';
import { startPausedTasks } from './paused.ts';

const hermes = (): Promise<typeof import('./hermes/import.ts')> => import('./hermes/import.ts');
const archive = (): Promise<typeof import('./archive/import.ts')> => import('./archive/import.ts');

export const movingHandlers: Handlers<typeof movingApi> = {
  'hermes.find': () => findHermes(),
  'hermes.preview': async (host, { folder }) => (await hermes()).importHermes(host, folder, 'preview'),
  'hermes.import': async (host, { folder }) => (await hermes()).importHermes(host, folder, 'apply'),
  'hermes.startTasks': ({ board }) => startPausedTasks(board),

  'archive.export': async (host, wanted) => (await import('./archive/export.ts')).exportArchive(host, wanted),
  'archive.preview': async (host, wanted) => (await archive()).importArchive(host, wanted, 'preview'),
  'archive.import': async (host, wanted) => (await archive()).importArchive(host, wanted, 'apply'),
};
