import { FolderOpen } from 'lucide-react';
import { type ReactNode, useState, useTransition } from 'react';
import { toast } from 'sonner';
import { answerOf } from '#shared/refusal.ts';
import { desktop } from '../desktop.ts';
import { attempt, host } from '../host.ts';
import { say } from '../i18n.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, DialogActions } from '../ui/Dialog.tsx';
import { Field } from '../ui/Field.tsx';
import { Input } from '../ui/Input.tsx';
import { Checkbox } from '../ui/Switch.tsx';
import { t } from './strings.ts';

export function AddSkills({ profile, close }: { profile: string; close: () => void }): ReactNode {
  const [source, setSource] = useState('');
  const [replace, setReplace] = useState(false);
  const [problems, setProblems] = useState<string[]>([]);
  const [busy, start] = useTransition();

  async function add(): Promise<void> {
    const answer = await answerOf(() => host.call('skill.add', { profile, source, replace }));
    if (!answer.ok) return setProblems([say(answer.error)]);
    const { added, skipped } = answer.value;
    if (added.length > 0) toast.success(t('added', { names: added.join(', ') }));
    if (skipped.length === 0) return close();
    setProblems(skipped.map(({ name, reason }) => t('skipped', { name, reason: say(reason) })));
  }

  async function browse(): Promise<void> {
    const folder = await attempt(desktop.call('pick.folder', {}));
    if (folder) setSource(folder);
  }

  return (
    <Dialog title={t('add')} description={t('addHint')} onClose={close}>
      <Field label={t('source')}>
        <div className="flex items-center gap-2">
          <Input
            value={source}
            onChange={(event) => setSource(event.target.value)}
            onEnter={() => busy || start(add)}
          />
          <Button icon={FolderOpen} onClick={browse}>
            {t('browse')}
          </Button>
        </div>
      </Field>
      <label className="flex items-center gap-2">
        <Checkbox checked={replace} onChange={setReplace} />
        {t('replace')}
      </label>
      <div role="alert" className="space-y-1 wrap-anywhere text-danger empty:hidden">
        {problems.map((problem) => (
          <p key={problem}>{problem}</p>
        ))}
      </div>
      <DialogActions>
        <Button variant="primary" busy={busy} disabled={!source.trim()} onClick={() => start(add)}>
          {t('addAction')}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
