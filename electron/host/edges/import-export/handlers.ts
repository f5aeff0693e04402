// The importers are loaded on first use, as most runs of the host never need them.
import type { Handlers } from '#host/base/handlers.ts';
import type { EdgesContext } from '#host/edges/context.ts';
import { isNewHome } from '#host/edges/setup/new-home.ts';
import type { importExportApi, ImportReport } from '#shared/api/import-export.ts';
import { DEFAULT_DAILY_CAPS, UNITS } from '#shared/budget.ts';
import { startPausedTasks } from './arrival.ts';
import { findHermes } from './hermes/home.ts';

const hermes = (): Promise<typeof import('./hermes/import.ts')> => import('./hermes/import.ts');
const archive = (): Promise<typeof import('./archive/import.ts')> => import('./archive/import.ts');

/** Someone who moves into a new home is told of the caps that the team has there by default. */
async function withDefaultCaps(
  { profiles }: EdgesContext,
  bring: () => Promise<ImportReport>,
): Promise<ImportReport> {
  const isNew = isNewHome(profiles);
  const report = await bring();
  const units = isNew ? UNITS.filter((unit) => profiles.team().budget[`daily_${unit}`] === undefined) : [];
  const dailyCap = units.map((unit) => ({ unit, limit: DEFAULT_DAILY_CAPS[unit] }));
  return dailyCap.length > 0 ? { ...report, dailyCap } : report;
}

export const importExportHandlers: Handlers<typeof importExportApi, EdgesContext> = {
  'hermes.find': () => findHermes(),
  'hermes.preview': async (host, { folder }) => (await hermes()).importHermes(host, folder, 'preview'),
  'hermes.import': (host, { folder }) =>
    withDefaultCaps(host, async () => (await hermes()).importHermes(host, folder, 'apply')),
  'hermes.startTasks': ({ board }) => startPausedTasks(board),

  'archive.export': async (host, wanted) => (await import('./archive/export.ts')).exportArchive(host, wanted),
  'archive.preview': async (host, wanted) => (await archive()).importArchive(host, wanted, 'preview'),
  'archive.import': (host, wanted) =>
    withDefaultCaps(host, async () => (await archive()).importArchive(host, wanted, 'apply')),
};
