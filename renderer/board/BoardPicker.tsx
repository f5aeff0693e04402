import { Check, ChevronDown, Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { type BoardSummary, DEFAULT_BOARD } from '#shared/board.ts';
import { host, perform, useHostQuery } from '../host.ts';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx';
import { confirm } from '../ui/overlay.tsx';
import { askForText } from '../ui/TextDialog.tsx';
import { showBoard, useBoardView } from './store.ts';
import { t } from './strings.ts';

const MAX_NAME = 100;

/** Until it is renamed, the first board is just "Board", in the app's language. */
const titleOf = ({ slug, name }: BoardSummary): string =>
  slug === DEFAULT_BOARD && name === 'Default' ? t('board') : name;

export const newBoard = (): Promise<boolean> =>
  askForText({
    title: t('newBoard'),
    description: t('newBoardHint'),
    label: t('boardName'),
    action: t('create'),
    maxLength: MAX_NAME,
    save: async (name) => showBoard((await host.call('board.create', { name })).slug),
  });

const rename = (board: BoardSummary): Promise<boolean> =>
  askForText({
    title: t('renameBoard'),
    label: t('boardName'),
    action: t('rename'),
    initial: titleOf(board),
    maxLength: MAX_NAME,
    save: (text) => host.call('board.rename', { slug: board.slug, name: text }),
  });

async function remove({ slug, name }: BoardSummary): Promise<void> {
  const question = {
    title: t('removeTitle', { name }),
    description: t('removeHint'),
    action: t('removeBoard'),
  };
  if (!(await confirm({ ...question, danger: true }))) return;
  if ((await perform('board.remove', { slug })) !== undefined) showBoard(DEFAULT_BOARD);
}

/** Rendered only while the menu is open, so that the counts are fresh. */
function Boards({ current }: { current: string }): ReactNode {
  return useHostQuery('board.list', {}).data?.map((board) => (
    <MenuItem key={board.slug} onSelect={() => showBoard(board.slug)}>
      <Check className={board.slug === current ? '' : 'invisible'} />
      <span className="flex-1 truncate">{titleOf(board)}</span>
      <span className="text-xs text-dim">{t('openCount', { count: board.open })}</span>
    </MenuItem>
  ));
}

export function BoardPicker(): ReactNode {
  const slug = useBoardView((view) => view.board);
  const { data: boards } = useHostQuery('board.list', {}, ['board.changed']);
  const board = boards?.find((it) => it.slug === slug);
  // The remembered board may have been removed since, from the command line.
  useEffect(() => {
    if (boards?.every((it) => it.slug !== useBoardView.getState().board))
      useBoardView.setState({ board: DEFAULT_BOARD });
  }, [boards]);
  const trigger = (
    <button
      type="button"
      className="-ml-2 flex h-8 min-w-0 items-center gap-1.5 rounded-md px-2 hover:bg-hover"
    >
      <span className="truncate">{board ? titleOf(board) : t('board')}</span>
      <ChevronDown className="text-dim" />
    </button>
  );
  return (
    <Menu align="start" trigger={trigger}>
      <Boards current={slug} />
      <MenuSeparator />
      <MenuItem icon={Plus} onSelect={() => void newBoard()}>
        {t('newBoard')}
      </MenuItem>
      {board && (
        <MenuItem icon={Pencil} onSelect={() => void rename(board)}>
          {t('renameBoard')}
        </MenuItem>
      )}
      {board && slug !== DEFAULT_BOARD && (
        <MenuItem icon={Trash2} danger onSelect={() => void remove(board)}>
          {t('removeBoard')}
        </MenuItem>
      )}
    </Menu>
  );
}
