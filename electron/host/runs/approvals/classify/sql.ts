const DESTROYS = [
  /\bdrop\s+(table|(materialized\s+)?view|function|trigger|sequence|type|extension|index|database|schema|column|keyspace|owned|user|role)\b/i,
  /^\s*truncate\s+\S/i,
  /\balter\s+table\s+\S+\s+drop\b(?!\s+(constraint|index))/i,
  /\bflush(all|db)\b|\.drop(Database)?\(|\.(deleteMany|remove)\(\s*\{\s*\}/i,
];
const CHANGES_ROWS = /\bdelete\s+from\s|\bupdate\s+\S+\s+set\s/i;
const PICKS_ROWS = /\bwhere\s+(?!(1\s*=\s*1|true|1)\s*$)/i;

/** Dropping or emptying something, or a `DELETE` or `UPDATE` of every row. */
export const destroysData = (sql: string): boolean =>
  sql
    .replaceAll(/'[^']*'|--\s.*|\/\*[^]*?\*\//g, ' ')
    .split(';')
    .some((it) => DESTROYS.some((form) => form.test(it)) || (CHANGES_ROWS.test(it) && !PICKS_ROWS.test(it)));
