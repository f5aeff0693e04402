import { Download, Ellipsis, FoldVertical, Pencil, SquareKanban, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { EXPORT_FORMATS } from '#shared/api/sessions.ts';
import type { Session } from '#shared/session.ts';
import { perform } from '../host.ts';
import { IconButton } from '../ui/Button.tsx';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx';
import { addressOf, canCompact, deleteChat, exportChat, renameChat } from './actions.ts';
import { makeTask } from './make-task.ts';
import { t } from './strings.ts';

export function ChatMenu({ session, label }: { session: Session; label: string }): ReactNode {
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label={label} />}>
      <MenuItem icon={Pencil} onSelect={() => renameChat(session)}>
        {t('rename')}
      </MenuItem>
      <MenuItem icon={SquareKanban} onSelect={() => makeTask(session)}>
        {t('makeTask')}
      </MenuItem>
      <MenuItem
        icon={FoldVertical}
        disabled={session.state !== 'idle' || session.source !== 'chat' || !canCompact(session)}
        onSelect={() => perform('chat.compact', addressOf(session))}
      >
        {t('compact')}
      </MenuItem>
      {EXPORT_FORMATS.map((format) => (
        <MenuItem key={format} icon={Download} onSelect={() => exportChat(session, format)}>
          {t(format)}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={Trash2} danger onSelect={() => deleteChat(session)}>
        {t('delete')}
      </MenuItem>
    </Menu>
  );
}
