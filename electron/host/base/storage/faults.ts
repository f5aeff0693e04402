// What SQLite's complaints about a file mean to the person whose file it is.
import Sqlite from 'better-sqlite3';
import { type Phrase, phraseOf, Refusal, verbatim } from '#shared/refusal.ts';

/** The fault lies with the disk or the file, so no other request will fare better until it is mended. */
export class StorageFault extends Refusal {
  readonly damaged: boolean;

  constructor(en: string, zh: string, damaged = false) {
    super(en, zh);
    this.damaged = damaged;
  }
}

export const damage = (file: string, { en, zh }: Phrase): StorageFault =>
  new StorageFault(
    `${file} is damaged (${en}), and was left as it is. Restore its latest backup in the app, or quit Troupe and run: troupe doctor --restore`,
    `${file} 已损坏（${zh}），未作任何改动。请恢复最近的备份，或退出 Troupe 后运行 troupe doctor --restore。`,
    true,
  );

function explain(file: string, error: unknown): unknown {
  if (!(error instanceof Sqlite.SqliteError)) return error;
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(error.code)) return damage(file, phraseOf(error));
  if (!/^SQLITE_(FULL|IOERR|READONLY|CANTOPEN)/.test(error.code)) return error;
  return new StorageFault(
    `Nothing can be saved in ${file} (${error.message}). Free some disk space, and check that you may write there. What was saved is safe.`,
    `无法写入 ${file}（${error.message}）。请腾出磁盘空间，并确认有写入权限。已保存的内容不受影响。`,
  );
}

export function explaining<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw explain(file, error);
  }
}

export const SOUNDNESS = 'PRAGMA quick_check(1)';

export function requireSound(file: string, verdict: unknown): void {
  if (verdict !== 'ok') throw damage(file, verbatim(String(verdict).split('\n').at(-1) ?? ''));
}

/** Reads every page of an open database, and throws if one is wrong. `name` is the file that the message blames. */
export function verify(sqlite: Sqlite.Database, name = sqlite.name): void {
  // Pages that are remembered from before the damage would pass.
  sqlite.pragma('shrink_memory');
  requireSound(
    name,
    explaining(name, () => sqlite.prepare(SOUNDNESS).pluck().get()),
  );
}
