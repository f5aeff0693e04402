import type { Approval } from './board.ts';
import { PERSON } from './profile.ts';
import type { Phrase } from './refusal.ts';
import { paragraphs } from './text.ts';

/** What reviewing agents said in approving, to follow a result wherever the person reads it as text. */
export function reviewNotes(approvals: Approval[]): Phrase {
  const said = approvals.filter(({ by, note }) => note && by !== PERSON);
  return {
    en: paragraphs(...said.map(({ by, title, note }) => `${by} approved “${title}”: ${note}`)),
    zh: paragraphs(...said.map(({ by, title, note }) => `${by} 批准了“${title}”：${note}`)),
  };
}
