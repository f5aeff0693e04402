import type { BackendSpec } from '#shared/backend.ts';
import { labelsOf } from './container.ts';
import { reachEngine } from './engine.ts';
import { allow } from './image.ts';

/** Removes every container of the spec's agent, under whatever settings it was made. Gives their number. */
export async function removeContainers(spec: BackendSpec): Promise<number> {
  const { docker } = await reachEngine(spec);
  const label = Object.entries(labelsOf(spec)).map((pair) => pair.join('='));
  const found = await docker.listContainers({ all: true, filters: { label } });
  await Promise.all(
    found.map(({ Id }) => docker.getContainer(Id).remove({ force: true }).catch(allow(404, 409))),
  );
  return found.length;
}
