import { mentionBeingTyped } from '#shared/mentions.ts';
import { isConnected } from '#shared/profile.ts';
import { useTeam } from '../team/store.ts';
import type { Suggestion } from './Suggestions.tsx';

/** The other agents whose name is being typed after an @, up to the caret. */
export function suggestAgents(own: string, fieldId: string, before: string): Suggestion[] {
  const typed = mentionBeingTyped(before)?.toLowerCase();
  if (typed === undefined) return [];
  const fits = (name: string): boolean => name.toLowerCase().startsWith(typed);
  return useTeam
    .getState()
    .profiles.filter((it) => it.name !== own && isConnected(it) && (fits(it.name) || fits(it.displayName)))
    .map(({ name, displayName, description }) => {
      // As typing does, so that the caret follows and Undo takes it back.
      function complete(): void {
        const field = document.getElementById(fieldId) as HTMLTextAreaElement;
        field.focus();
        field.setSelectionRange(before.lastIndexOf('@'), before.length);
        document.execCommand('insertText', false, `@${name} `);
      }
      return {
        word: `@${name}`,
        about: [displayName !== name && displayName, description].filter(Boolean).join(' · '),
        complete,
        pick: complete,
      };
    });
}
