// The team's settings name agents, and have to follow one that gets another name.
import { type Document, isSeq } from 'yaml';

function mentionsIn(config: Document): (string | number)[][] {
  const routes = ['gateway', 'profile_routes'];
  const list = config.getIn(routes);
  const inRoutes = (isSeq(list) ? list.items : []).flatMap((_, index) =>
    ['profile', 'bot_profile'].map((key) => [...routes, index, key]),
  );
  return [['kanban', 'orchestrator_profile'], ['fallback_agent'], ...inRoutes];
}

/** `names` has the new name of each old one. */
export function followNames(config: Document, names: ReadonlyMap<unknown, string>): void {
  for (const path of mentionsIn(config)) {
    const name = names.get(config.getIn(path));
    if (name) config.setIn(path, name);
  }
}
