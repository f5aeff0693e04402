import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { pickFolder } from '../paths.ts';
import { IconButton } from './Button.tsx';
import { Input } from './Input.tsx';
import { t } from './strings.ts';

interface FolderInputProps {
  value: string;
  onChange: (value: string) => void;
}

/** A path that is typed, or chosen in the system's dialog. */
export function FolderInput({ value, onChange }: FolderInputProps): ReactNode {
  const browse = async (): Promise<void> => onChange((await pickFolder()) ?? value);
  return (
    <div className="flex items-center gap-1">
      <Input value={value} onChange={(event) => onChange(event.target.value)} />
      <IconButton icon={FolderOpen} label={t('browse')} onClick={browse} />
    </div>
  );
}
