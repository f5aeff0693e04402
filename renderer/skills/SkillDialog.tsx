import { FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { answerOf } from '#shared/refusal.ts';
import type { SkillDetail } from '#shared/skill.ts';
import { desktop } from '../desktop.ts';
import { Editor } from '../editor/Editor.tsx';
import { attempt, host } from '../host.ts';
import { say } from '../i18n.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, DialogActions } from '../ui/Dialog.tsx';
import { confirm } from '../ui/overlay.tsx';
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
  const [error, setError] = useState(skill?.problem ?? null);
  const path = skill?.path;

  async function save(): Promise<void> {
    const answer = await answerOf(() =>
      skill
        ? host.call('skill.edit', { profile, name: skill.name, text, textWas: initial })
        : host.call('skill.create', { profile, text }),
    );
    if (answer.ok) close();
    else setError(answer.error);
  }

  async function leave(): Promise<void> {
    const question = { title: t('discardTitle'), description: t('discardHint'), action: t('discard') };
    if (text === initial || (await confirm({ ...question, danger: true }))) close();
  }

  return (
    <Dialog
      wide
      title={skill?.name ?? t('new')}
      description={path === null ? t('builtInHint') : undefined}
      onClose={leave}
    >
      <div className="flex h-[50vh] min-h-32 flex-col">
        <Editor label={t('text')} value={text} onChange={setText} onSave={save} />
      </div>
      {skill && skill.files.length > 0 && (
        <p className="line-clamp-2 shrink-0 text-xs text-dim">
          {t('files', { files: skill.files.join(', ') })}
        </p>
      )}
      {error && (
        <p role="alert" className="wrap-anywhere text-danger">
          {say(error)}
        </p>
      )}
      <DialogActions>
        {path && (
          <Button
            icon={FolderOpen}
            className="-order-1 mr-auto"
            onClick={() => attempt(desktop.call('path.reveal', { path }))}
          >
            {t('showFolder')}
          </Button>
        )}
        <Button variant="primary" disabled={text === initial} onClick={save}>
          {t('save')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
