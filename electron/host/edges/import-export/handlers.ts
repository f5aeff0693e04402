// The importers are loaded on first use, as most runs of the host never need them.
import type { Handlers } from '#host/base/handlers.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { isFirstCapOwed, isNewHome, oweFirstCap, setFirstCap } from '#host/edges/setup/first-cap.ts';
import type { importExportApi, ImportReport } from '#shared/api/import-export.ts';
import { startPausedTasks } from './arrival.ts';
import { findHermes } from './hermes/home.ts';

const hermes = (): Promise<typeof import('./hermes/import.ts')> => import('./hermes/import.ts');
const archive = (): Promise<typeof import('./archive/import.ts')> => import('./archive/import.ts');

/** Moving into a new home takes the place of first run, so it ends with the same cap. */
async function withFirstCap(host: EdgesContext, bring: () => Promise<ImportReport>): Promise<ImportReport> {
  if (isNewHome(host.profiles)) oweFirstCap(host);
  const report = await bring();
  const dailyCap = isFirstCapOwed(host) ? await setFirstCap(host) : [];
  return dailyCap.length > 0 ? { ...report, dailyCap } : report;
}

export const importExportHandlers: Handlers<typeof importExportApi, EdgesContext> = {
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
