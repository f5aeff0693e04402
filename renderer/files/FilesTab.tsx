import { File, Files, FolderOpen, Paperclip, Trash2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { isFinished, type Task, type TaskDetail } from '#shared/board.ts';
import type { TaskFile, TaskFiles } from '#shared/workspace.ts';
import { perform } from '../host.ts';
import { pickFiles, reveal } from '../paths.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { formatSize } from '../ui/format.ts';
import { confirm } from '../ui/overlay.tsx';
import { Empty, Loaded } from '../ui/States.tsx';
import { showPreview } from './preview/PreviewDialog.tsx';
import { useFiles } from './queries.ts';
import { t } from './strings.ts';

const GROUPS = ['results', 'attachments', 'inFolder'] as const;

const groupOf = ({ area, artifact }: TaskFile): (typeof GROUPS)[number] =>
  area === 'attachments' ? area : artifact || area === 'delivered' ? 'results' : 'inFolder';

async function attach(id: string): Promise<void> {
  const paths = await pickFiles();
  if (paths.length > 0) await perform('task.attach', { id, paths });
}

async function detach(id: string, name: string): Promise<void> {
  const question = { title: t('detachTitle', { name }), description: t('detachHint'), action: t('remove') };
  if (await confirm({ ...question, danger: true })) await perform('task.detach', { id, name });
}

async function clean(id: string): Promise<void> {
  const question = { title: t('cleanTitle'), description: t('cleanHint'), action: t('clean'), danger: true };
  if ((await confirm(question)) && (await perform('task.clean', { id }))) toast.success(t('cleaned'));
}

function Row({ id, file }: { id: string; file: TaskFile }): ReactNode {
  const { area, path, size } = file;
  return (
    <li className="flex items-center">
      <button
        type="button"
        className="flex h-7 min-w-0 flex-1 items-center gap-2 rounded-md px-1 text-left -outline-offset-2 hover:bg-well"
        onClick={() => showPreview(id, file)}
      >
        <File className="text-dim" />
        <span title={path} className="truncate">
          {path}
        </span>
        <span className="ml-auto shrink-0 text-xs text-dim">{formatSize(size)}</span>
      </button>
      {area === 'attachments' && (
        <IconButton icon={X} label={t('detach', { name: path })} onClick={() => void detach(id, path)} />
      )}
    </li>
  );
}

function Listed({ task, listed: { folder, files, more } }: { task: Task; listed: TaskFiles }): ReactNode {
  const { id } = task;
  const groups = Map.groupBy(files, groupOf);
  const buttons = (
    <>
      <Button icon={Paperclip} onClick={() => void attach(id)}>
        {t('attach')}
      </Button>
      {folder && (
        <Button icon={FolderOpen} onClick={() => reveal(folder)}>
          {t('openFolder')}
        </Button>
      )}
      {isFinished(task) && (folder !== null || files.length > 0) && (
        <IconButton icon={Trash2} label={t('clean')} onClick={() => void clean(id)} />
      )}
    </>
  );
  if (files.length === 0) {
    return (
      <Empty icon={Files} title={t('noFiles')} hint={t('noFilesHint')}>
        {buttons}
      </Empty>
    );
  }
  return (
    <div className="space-y-3 p-3">
      <div className="flex flex-wrap gap-2 pl-1">{buttons}</div>
      {GROUPS.filter((group) => groups.has(group)).map((group) => (
        <div key={group}>
          <h3 className="caption px-1 pb-0.5">{t(group)}</h3>
          <ul>
            {groups.get(group)?.map((file) => (
              <Row key={`${file.area}/${file.path}`} id={id} file={file} />
            ))}
          </ul>
        </div>
      ))}
      {more && <p className="px-1 text-dim">{t('more')}</p>}
    </div>
  );
}

export function FilesTab({ detail: { task } }: { detail: TaskDetail }): ReactNode {
  return <Loaded query={useFiles(task.id)}>{(listed) => <Listed task={task} listed={listed} />}</Loaded>;
}
