// Which caps lie over some work, and how much of each is gone.
import type { Cap, Unit } from '#shared/budget.ts';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import type { Settings } from '#shared/settings.ts';
import { readCard } from '../board/cards.ts';
import { dayOf } from '../day.ts';
import type { Host } from '../host.ts';

type Scope = Pick<Cap, 'scope' | 'of' | 'day'>;

const AMOUNTS: Record<Unit, string> = { tokens: 'input_tokens + output_tokens', cost: 'cost' };

const CONDITIONS: Record<Cap['scope'], string> = {
  team: 'day = @day',
  agent: 'day = @day AND profile = @of',
  task: `task IN (WITH RECURSIVE made (id) AS (SELECT @of UNION SELECT tasks.id FROM tasks JOIN made ON creator = made.id)
    SELECT id FROM made)`,
};

export const keyOf = ({ scope, of, day, unit }: Cap): string => [scope, of, day, unit].join(':');

function limitsOf({ board, profiles }: Host, { scope, of }: Scope): Record<Unit, number | undefined> {
  const budgetOf = (name: string | null): Settings['budget'] =>
    name !== null && profiles.has(name) ? profiles.settings(name).budget : {};
  if (scope !== 'task') {
    const { daily_tokens: tokens, daily_cost: cost } = budgetOf(scope === 'team' ? DEFAULT_PROFILE : of);
    return { tokens, cost };
  }
  const card = readCard(board, of);
  const usual = { ...budgetOf(DEFAULT_PROFILE), ...budgetOf(card.assignee) };
  return { tokens: card.maxTokens ?? usual.task_tokens, cost: card.maxCost ?? usual.task_cost };
}

export function capsOf(host: Host, scope: Scope): Cap[] {
  const limits = limitsOf(host, scope);
  return (['cost', 'tokens'] as const).flatMap((unit) => {
    const limit = limits[unit];
    if (limit === undefined) return [];
    const [spent = 0] = host.db.column<number>(
      `SELECT total(${AMOUNTS[unit]}) FROM usage WHERE ${CONDITIONS[scope.scope]}`,
      scope,
    );
    const cap = { scope: scope.scope, of: scope.of, day: scope.day, unit, limit, spent };
    const [added = 0] = host.db.column<number>('SELECT total(amount) FROM topups WHERE cap = ?', keyOf(cap));
    return { ...cap, limit: limit + added };
  });
}

/** A card, the card that created it, and so on up. */
function lineageOf(host: Host, task: string | null): string[] {
  return task === null ? [] : [task, ...lineageOf(host, readCard(host.board, task).creator)];
}

/** The home's own daily cap is the team's, so the agent `default` has no other. */
export function capsOver(host: Host, profiles: string[], task: string | null): Cap[] {
  const day = dayOf();
  const scopes: Scope[] = [
    ...lineageOf(host, task).map((of) => ({ scope: 'task' as const, of, day: null })),
    ...profiles.filter((of) => of !== DEFAULT_PROFILE).map((of) => ({ scope: 'agent' as const, of, day })),
    { scope: 'team', of: '', day },
  ];
  return scopes.flatMap((scope) => capsOf(host, scope));
}
