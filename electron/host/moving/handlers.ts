// The importers are loaded on first use, as most runs of the host never need them.
import type { ImportReport, movingApi } from '#shared/api/moving.ts';
import type { Handlers } from '../handlers.ts';
import type { Host } from '../host.ts';
import { isNewHome } from '../setup/new-home.ts';
import { isFirstCapOwed, oweFirstCap, setFirstCap } from '../usage/first-cap.ts';
import { findHermes } from './hermes/home.ts';
import { startPausedTasks } from './paused.ts';

const hermes = (): Promise<typeof import('./hermes/import.ts')> => import('./hermes/import.ts');
const archive = (): Promise<typeof import('./archive/import.ts')> => import('./archive/import.ts');

/** Moving into a new home takes the place of first run, so it ends with the same cap. */
async function withFirstCap(host: Host, bring: () => Promise<ImportReport>): Promise<ImportReport> {
  if (isNewHome(host.profiles)) oweFirstCap(host);
  const report = await bring();
  const dailyCap = isFirstCapOwed(host) ? await setFirstCap(host) : [];
  return dailyCap.length > 0 ? { ...report, dailyCap } : report;
}

export const movingHandlers: Handlers<typeof movingApi> = {
  'hermes.find': () => findHermes(),
  'hermes.preview': async (host, { folder }) => (await hermes()).importHermes(host, folder, 'preview'),
  'hermes.import': (host, { folder }) =>
    withFirstCap(host, async () => (await hermes()).importHermes(host, folder, 'apply')),
  'hermes.startTasks': ({ board }) => startPausedTasks(board),

  'archive.export': async (host, wanted) => (await import('./archive/export.ts')).exportArchive(host, wanted),
  'archive.preview': async (host, wanted) => (await archive()).importArchive(host, wanted, 'preview'),
  'archive.import': (host, wanted) =>
    withFirstCap(host, async () => (await archive()).importArchive(host, wanted, 'apply')),
};
