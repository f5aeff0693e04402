// Changes to what the team shares that wait for the person's yes. They hold nothing up.
import type { Board } from '#host/state/databases/board.ts';
import type { MemoryProposal } from '#shared/memory.ts';
import type { Phrase } from '#shared/refusal.ts';
import { addItem, type OpenItem, openItems } from './items.ts';

/** The answer of a proposal that the person said no to. */
export const DROPPED = 'dropped';

export const openProposals = (board: Board): OpenItem<'proposal'>[] =>
  openItems(board).filter((item) => item.kind === 'proposal');

function describe({ before, after }: MemoryProposal): Phrase {
  if (after === null) return { en: `Remove: ${before}`, zh: `删除：${before}` };
  if (before === null) return { en: `Add: ${after}`, zh: `添加：${after}` };
  return { en: `Replace: ${before}\nWith: ${after}`, zh: `原为：${before}\n改为：${after}` };
}

/** False when the same is waiting already, or was dropped before: a daily task must not ask daily. */
export function addProposal(board: Board, profile: string | null, proposal: MemoryProposal): boolean {
  const isKnown = board.db.get(
    `SELECT 1 FROM inbox WHERE kind = 'proposal' AND (closed_at IS NULL OR answer = '${DROPPED}')
       AND detail ->> 'project' IS ? AND detail ->> 'before' IS ? AND detail ->> 'after' IS ?`,
    proposal.project,
    proposal.before,
    proposal.after,
  );
  if (isKnown) return false;
  const phrase = describe(proposal);
  const detail = { ...proposal, phrase };
  addItem(board, { kind: 'proposal', profile, task: null, session: null, message: phrase.en, detail });
  return true;
}
