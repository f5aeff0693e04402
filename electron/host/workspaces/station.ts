// Which machine an agent's files are on: now, or when one of its runs took place.
import { backendKind, type BackendKind, isBackendName, machineName } from '#shared/backends.ts';
import type { TerminalSettings } from '#shared/settings.ts';
import type { Card } from '../board/cards.ts';
import { runsOf } from '../board/run-records.ts';
import type { Host } from '../host.ts';
import type { Profiles } from '../profiles/profiles.ts';

/** An agent on a backend. Null stands for no agent, and so for this machine. */
export type Station = { profile: string; settings: TerminalSettings } | null;

export const stationOf = (profiles: Profiles, profile: string | null): Station =>
  profile !== null && profiles.has(profile)
    ? { profile, settings: profiles.settings(profile).terminal }
    : null;

/** Today's settings while they name the run's machine, since its key may have changed; otherwise those that it had. */
export function stationOfRun({ db, profiles }: Host, run: { id: number; profile: string }): Station {
  const now = stationOf(profiles, run.profile);
  const [stored] = db.column<string | null>('SELECT terminal FROM runs WHERE id = ?', run.id);
  if (!now || !stored) return now;
  const settings = JSON.parse(stored) as TerminalSettings;
  return machineName(settings) === machineName(now.settings) ? now : { ...now, settings };
}

/** A backend that is misspelt runs nothing, so has no files afar. */
export const filesAt = (station: Station): BackendKind['files'] =>
  station && isBackendName(station.settings.backend) ? backendKind(station.settings.backend).files : 'here';

/** Whether the files are in a sandbox that is thrown away when it goes idle. */
export const isFleeting = (station: Station): boolean =>
  station?.settings.backend === 'modal' ||
  (station?.settings.backend === 'daytona' && !station.settings.container_persistent);

/** Where a card's workspace is. A scratch workspace is always on this machine. */
export function keeperOf(host: Host, card: Card): Station {
  if (card.workspaceKind === 'scratch') return null;
  const worked = runsOf(host.board, card.id).findLast(({ role }) => role === 'work');
  return worked ? stationOfRun(host, worked) : stationOf(host.profiles, card.assignee);
}
