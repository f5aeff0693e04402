import { Command } from 'cmdk';
import { Plus, X } from 'lucide-react';
import { Popover } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { isFinished } from '#shared/board.ts';
import { useHostQuery } from '../../host.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Floating } from '../../ui/Floating.tsx';
import { Loaded } from '../../ui/States.tsx';
import { filterTasks, NO_FILTER } from '../layout.ts';
import { useTasks } from '../store.ts';
import type { FieldProps } from './fields.tsx';
import { t } from './strings.ts';

const MOST_MATCHES = 30;

interface PickerProps {
  board: string | undefined;
  except: string[];
  onPick: (id: string) => void;
}

function Matches({ board, except, onPick }: PickerProps): ReactNode {
  const [text, setText] = useState('');
  const query = useHostQuery('task.list', { board });
  return (
    <Command label={t('findTask')} shouldFilter={false}>
      <Command.Input
        autoFocus
        value={text}
        placeholder={t('findTask')}
        className="h-9 w-full border-b px-3 outline-none"
        onValueChange={setText}
      />
      <Command.List label={t('parents')} className="max-h-56 overflow-y-auto p-1">
        <Loaded query={query}>
          {(tasks) => {
            const matches = filterTasks(tasks, { ...NO_FILTER, text })
              .filter(({ id }) => !except.includes(id))
              .sort((a, b) => Number(isFinished(a)) - Number(isFinished(b)) || b.createdAt - a.createdAt);
            if (matches.length === 0) return <p className="p-2 text-dim">{t('noMatch')}</p>;
            return matches.slice(0, MOST_MATCHES).map(({ id, title }) => (
              <Command.Item key={id} value={id} className="choice" onSelect={onPick}>
                <span className="truncate">{title}</span>
              </Command.Item>
            ));
          }}
        </Loaded>
      </Command.List>
    </Command>
  );
}

function TaskPicker({ onPick, ...rest }: PickerProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Popover.Root modal open={open} onOpenChange={setOpen}>
      <Popover.Trigger asChild>
        <Button icon={Plus}>{t('addParent')}</Button>
      </Popover.Trigger>
      <Floating aria-label={t('findTask')} className="w-72">
        <Matches
          {...rest}
          onPick={(id) => {
            setOpen(false);
            onPick(id);
          }}
        />
      </Floating>
    </Popover.Root>
  );
}

/** The title of a task, even of one that the board does not show. */
export function TaskTitle({ id }: { id: string }): ReactNode {
  const shown = useTasks(({ tasks }) => tasks?.get(id)?.title);
  return shown ?? <LoadedTitle id={id} />;
}

function LoadedTitle({ id }: { id: string }): ReactNode {
  return useHostQuery('task.show', { id }).data?.task.title ?? id;
}

interface ParentsProps {
  board: string | undefined;
  /** The task that waits, once it exists. */
  self?: string;
  parents: string[];
  onAdd: (id: string) => void;
  onRemove: (id: string) => void;
}

export function Parents({ board, self = '', parents, onAdd, onRemove }: ParentsProps): ReactNode {
  return (
    <div role="group" aria-label={t('parents')} className="col-span-full space-y-1.5">
      <p className="font-medium">{t('parents')}</p>
      <div className="flex flex-wrap gap-1.5">
        {parents.map((id) => (
          <span key={id} className="flex max-w-full items-center rounded-md bg-well pl-2.5">
            <span className="truncate">
              <TaskTitle id={id} />
            </span>
            <IconButton icon={X} label={t('removeParent')} onClick={() => onRemove(id)} />
          </span>
        ))}
        <TaskPicker board={board} except={[self, ...parents]} onPick={onAdd} />
      </div>
    </div>
  );
}

export function ParentsField({ draft: { board, parents = [] }, change }: FieldProps): ReactNode {
  return (
    <Parents
      board={board}
      parents={parents}
      onAdd={(id) => change({ parents: [...parents, id] })}
      onRemove={(id) => change({ parents: parents.filter((parent) => parent !== id) })}
    />
  );
}
