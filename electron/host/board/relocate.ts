import { join, sep } from 'node:path';
import type { Database } from '../storage/database.ts';

/** Cards store absolute paths, so in a home that was moved or copied, those inside it are pointed at its new place. */
export function followMovedHome(db: Database, home: string): void {
  const now = join(home, sep);
  const [was] = db.column<string>("SELECT value FROM flags WHERE name = 'home'");
  if (was === now) return;
  db.transaction(() => {
    db.run("REPLACE INTO flags VALUES ('home', ?)", now);
    if (was === undefined) return;
    db.run(
      'UPDATE tasks SET workspace = @now || substr(workspace, length(@was) + 1) WHERE instr(workspace, @was) = 1',
      { was, now },
    );
    // As they begin inside a JSON list.
    const [from, to] = [was, now].map((path) => JSON.stringify(path).slice(0, -1));
    db.run('UPDATE runs SET artifacts = replace(artifacts, @from, @to) WHERE instr(artifacts, @from)', {
      from,
      to,
    });
  });
}
