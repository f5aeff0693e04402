import { File, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { sourceOf } from '../transcript/Images.tsx';
import { IconButton } from '../ui/Button.tsx';
import { changeDraft, useChatDraft } from './drafts.ts';
import type { Chat } from './place.ts';
import { t } from './strings.ts';

function Chip({
  name,
  remove,
  children,
}: {
  name: string;
  remove: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="flex h-10 max-w-56 items-center gap-1.5 rounded-md border bg-well px-1">
      {children}
      <IconButton icon={X} label={t('remove', { name })} onClick={remove} />
    </li>
  );
}

export function Attachments({ chat }: { chat: Chat }): ReactNode {
  const { images, files } = useChatDraft(chat);
  return (
    <ul className="flex max-h-28 flex-wrap gap-1.5 overflow-y-auto px-2.5 pt-2.5 empty:hidden">
      {images.map((image, at) => (
        <Chip
          key={at}
          name={t('image')}
          remove={() => changeDraft(chat, { images: images.toSpliced(at, 1) })}
        >
          <img src={sourceOf(image)} alt={t('image')} className="h-8 max-w-16 rounded object-cover" />
        </Chip>
      ))}
      {files.map(({ name }, at) => (
        <Chip key={at} name={name} remove={() => changeDraft(chat, { files: files.toSpliced(at, 1) })}>
          <File className="ml-1 text-dim" />
          <span className="truncate">{name}</span>
        </Chip>
      ))}
    </ul>
  );
}
