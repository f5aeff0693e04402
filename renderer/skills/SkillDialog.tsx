import { FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SkillDetail } from '#shared/skill.ts';
import { Editor } from '../editor/Editor.tsx';
import { host } from '../host.ts';
import { say } from '../i18n.ts';
import { reveal } from '../paths.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, DialogActions } from '../ui/Dialog.tsx';
import { confirm } from '../ui/overlay.tsx';
import { useSubmit } from '../ui/submit.ts';
import { t } from './strings.ts';

interface SkillDialogProps {
  profile: string;
  /** Without one, a new skill is written. */
  skill?: SkillDetail;
  close: () => void;
}

export function SkillDialog({ profile, skill, close }: SkillDialogProps): ReactNode {
  const initial = skill?.text ?? t('template');
  const [text, setText] = useState(initial);
  const path = skill?.path;
  const isChanged = text !== initial;
  const { submit, busy, error } = useSubmit(isChanged, async () => {
    await (skill
      ? host.call('skill.edit', { profile, name: skill.name, text, textWas: initial })
      : host.call('skill.create', { profile, text }));
    close();
  });

  async function leave(): Promise<void> {
    const question = { title: t('discardTitle'), description: t('discardHint'), action: t('discard') };
    if (!isChanged || (await confirm({ ...question, danger: true }))) close();
  }

  return (
    <Dialog
      wide
      title={skill?.name ?? t('new')}
      description={path === null ? t('builtInHint') : undefined}
      onClose={leave}
    >
      <div className="flex h-[50vh] min-h-32 flex-col">
        <Editor label={t('text')} value={text} onChange={setText} onSave={submit} />
      </div>
      {skill && skill.files.length > 0 && (
        <p className="line-clamp-2 shrink-0 text-xs text-dim">
          {t('files', { files: skill.files.join(', ') })}
        </p>
      )}
      <DialogActions error={error ?? (skill?.problem && say(skill.problem))}>
        {path && (
          <Button icon={FolderOpen} className="-order-1 mr-auto" onClick={() => reveal(path)}>
            {t('showFolder')}
          </Button>
        )}
        <Button variant="primary" busy={busy} disabled={!isChanged} onClick={submit}>
          {t('save')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
