// How much has been spent under a cap, and what the person has added to it.
import type { Database } from '#host/base/storage/database.ts';
import type { Cap, Unit } from '#shared/budget.ts';

export type CapScope = Pick<Cap, 'scope' | 'of' | 'day'>;

/** `unpriced` is the tokens of the calls with no known price. */
type Spent = Record<Unit | 'unpriced', number>;

const CONDITIONS: Record<Cap['scope'], string> = {
  team: 'day = @day AND NOT estimated',
  agent: 'day = @day AND profile = @of',
  task: `task IN (WITH RECURSIVE made (id) AS (SELECT @of UNION SELECT tasks.id FROM tasks JOIN made ON creator = made.id)
    SELECT id FROM made)`,
};

export const capKey = ({ scope, of, day, unit }: Cap): string => [scope, of, day, unit].join(':');

export const spentUnder = (db: Database, scope: CapScope): Spent =>
  db.get<Spent>(
    `SELECT total(cost) AS cost, total(input_tokens + output_tokens) AS tokens,
       total(input_tokens + output_tokens) FILTER (WHERE cost IS NULL) AS unpriced
     FROM usage WHERE ${CONDITIONS[scope.scope]}`,
    scope,
  ) as Spent;

export const topUpsOf = (db: Database, cap: Cap): number =>
  db.column<number>('SELECT total(amount) FROM topups WHERE cap = ?', capKey(cap))[0] ?? 0;

export const insertTopUp = (db: Database, cap: Cap, amount: number): void =>
  void db.run('INSERT INTO topups VALUES (?, ?)', capKey(cap), amount);
