import type { ReactNode } from 'react';
import type { SlashCommand } from './slash.ts';
import { t } from './strings.ts';

interface SuggestionsProps {
  /** An option's id is this, a hyphen and the command's name. */
  id: string;
  commands: SlashCommand[];
  active: SlashCommand;
  onPick: (command: SlashCommand) => void;
}

/** The slash commands above the composer, which keeps the focus and steers them. */
export function Suggestions({ id, commands, active, onPick }: SuggestionsProps): ReactNode {
  return (
    <div
      id={id}
      role="listbox"
      aria-label={t('commands')}
      className="floating absolute inset-x-0 bottom-full mb-1 p-1"
    >
      {commands.map((command) => (
        <div
          key={command.name}
          id={`${id}-${command.name}`}
          role="option"
          aria-selected={command === active}
          className="choice hover:bg-well aria-selected:bg-hover"
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onPick(command)}
        >
          <code className="w-20 text-xs">/{command.name}</code>{' '}
          <span className="text-dim">{t(command.about)}</span>
        </div>
      ))}
    </div>
  );
}
