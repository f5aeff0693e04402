import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '#shared/refusal.ts';
import type { Card } from '../board/cards.ts';
import { requireLasting } from '../board/workspace.ts';
import type { Host } from '../host.ts';
import { machineOf, onMachine } from './machine.ts';
import { filesAt, keeperOf, stationOf } from './station.ts';

/**
 * A scratch workspace travels with its task, but a folder or a repository has to be where the new agent works.
 * There is a promise to wait for only when that is another machine.
 */
export function requireReachable(host: Host, card: Card, agent: string | null): Promise<void> | undefined {
  const path = card.workspace ?? card.repository;
  if (card.workspaceKind === 'scratch' || !card.workspaceFixed || path === null || agent === null)
    return undefined;
  const station = stationOf(host.profiles, agent);
  requireLasting(station);
  const [from, to] = [keeperOf(host, card), station].map((it) => filesAt(it) === 'far' && it?.settings);
  if (isDeepStrictEqual(from, to)) return undefined;
  return onMachine(machineOf(host, station, card.id), async (machine) => {
    if (await machine.hasFolder(await machine.resolve(path))) return;
    throw new Refusal(
      `${agent} works on a machine that has no folder ${path}. Choose an agent that can reach it.`,
      `${agent} 所在的机器上没有文件夹 ${path}。请选择能访问它的智能体。`,
    );
  });
}
