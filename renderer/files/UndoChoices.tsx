import { clsx } from 'clsx';
import { type ReactElement, type ReactNode, useRef, useState } from 'react';
import { Virtualizer } from 'virtua';
import type { UndoChoice } from '#shared/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Checkbox } from '../ui/Checkbox.tsx';
import { Input } from '../ui/Input.tsx';
import { explainGroup, nameGroup, t } from './strings.ts';

const GROUPS = ['agent', 'both', 'unsure', 'edited', 'blocked', 'unrecorded', 'damaged', 'person'] as const;
type Group = (typeof GROUPS)[number];

/** Of each group at first, so that a long one does not hide those below it. */
const FIRST_FILES = 4;
const FEWEST_TO_FILTER = 15;

type Row =
  | { kind: 'heading' | 'more'; group: Group; choices: UndoChoice[] }
  | { kind: 'file'; choice: UndoChoice };

/** A later edit can be replaced, since an undo keeps what it replaces. The other conflicts leave nothing to do. */
export const canTick = ({ conflict }: UndoChoice): boolean => !conflict || conflict === 'edited';

function rowsOf(all: UndoChoice[], opened: Group[]): Row[] {
  const groups = Map.groupBy(all, ({ conflict, by }): Group => conflict ?? by);
  return GROUPS.flatMap((group): Row[] => {
    const choices = groups.get(group);
    if (!choices) return [];
    const isCut = groups.size > 1 && choices.length > FIRST_FILES + 1 && !opened.includes(group);
    return [
      { kind: 'heading', group, choices },
      ...choices.slice(0, isCut ? FIRST_FILES : undefined).map((choice): Row => ({ kind: 'file', choice })),
      ...(isCut ? [{ kind: 'more', group, choices } as const] : []),
    ];
  });
}

interface UndoChoicesProps {
  choices: UndoChoice[];
  isTicked: (choice: UndoChoice) => boolean;
  onTick: (choices: UndoChoice[], ticked: boolean) => void;
}

function Heading({ group, choices, isTicked, onTick }: UndoChoicesProps & { group: Group }): ReactNode {
  const ticked = choices.filter(isTicked).length;
  const hint = explainGroup(group);
  return (
    <div className="px-2 pt-2.5 pb-0.5">
      <label className="flex items-center gap-2 font-semibold">
        <Checkbox
          checked={ticked > 0 && (ticked === choices.length || 'some')}
          disabled={!choices.some(canTick)}
          onChange={(checked) => onTick(choices, checked)}
        />
        {nameGroup(group)} <span className="font-normal text-dim">{choices.length}</span>
      </label>
      <p className="pl-6 text-xs text-dim">{hint}</p>
    </div>
  );
}

function FileRow({
  choice,
  isTicked,
  onTick,
}: Omit<UndoChoicesProps, 'choices'> & { choice: UndoChoice }): ReactNode {
  const { path, from, kind } = choice;
  const name = from ? `${from} → ${path}` : path;
  return (
    <label
      className={clsx(
        'flex h-7 items-center gap-2 pr-3 pl-8',
        canTick(choice) ? 'hover:bg-well' : 'text-dim',
      )}
    >
      <Checkbox
        checked={isTicked(choice)}
        disabled={!canTick(choice)}
        onChange={(checked) => onTick([choice], checked)}
      />
      {/* A long path loses its start, and keeps the file's name. */}
      <span title={name} dir="rtl" className="truncate">
        <bdi dir="ltr">{name}</bdi>
      </span>
      <span className="ml-auto shrink-0 text-xs text-dim">{t(kind)}</span>
    </label>
  );
}

/** The files that an undo could put back, grouped by who changed them or by what is in the way. */
export function UndoChoices({ choices, ...ticks }: UndoChoicesProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<Group[]>([]);
  const [filter, setFilter] = useState('');
  if (choices.length === 0) return <p className="text-dim">{t('nothingToUndo')}</p>;

  const wanted = filter.trim().toLowerCase();
  const rows = rowsOf(
    choices.filter(({ path }) => path.toLowerCase().includes(wanted)),
    opened,
  );
  const render = (row: Row): ReactElement => {
    if (row.kind === 'file') return <FileRow key={`/${row.choice.path}`} choice={row.choice} {...ticks} />;
    if (row.kind === 'heading')
      return <Heading key={row.group} group={row.group} choices={row.choices} {...ticks} />;
    return (
      <div key={`more ${row.group}`} className="pl-11.5">
        <Button variant="ghost" onClick={() => setOpened([...opened, row.group])}>
          {t('showMore', { count: row.choices.length - FIRST_FILES })}
        </Button>
      </div>
    );
  };
  return (
    <div className="flex min-h-24 flex-col gap-2">
      {choices.length >= FEWEST_TO_FILTER && (
        <Input
          className="shrink-0"
          aria-label={t('findFile')}
          placeholder={t('findFile')}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      <div
        ref={scroller}
        role="group"
        aria-label={t('files')}
        tabIndex={0}
        className="min-h-16 overflow-y-auto rounded-lg border pb-1.5 -outline-offset-2"
      >
        {rows.length === 0 && <p className="p-3 text-dim">{t('noSuchFile')}</p>}
        <Virtualizer scrollRef={scroller} data={rows} itemSize={28}>
          {render}
        </Virtualizer>
      </div>
    </div>
  );
}
