import { type ReactNode, useEffect } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { Editor } from '../editor/Editor.tsx';
import { perform } from '../host.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Section.tsx';
import { setPersonaDraft, usePersonaDrafts } from './store.ts';
import { t } from './strings.ts';

export function PersonaTab({ profile }: { profile: ProfileDetail }): ReactNode {
  const { name, path, persona } = profile;
  const kept = usePersonaDrafts((drafts) => drafts[path]);
  const draft = kept?.text === persona ? undefined : kept;
  const conflict = draft !== undefined && draft.base !== persona;
  const discard = (): void => setPersonaDraft(path, undefined);

  // A draft is let go only once the file has caught up with it, so that the editor never flicks back.
  useEffect(() => {
    if (kept && !draft) setPersonaDraft(path, undefined);
  }, [kept, draft, path]);

  async function save(personaWas: string): Promise<void> {
    if (!draft || !(await perform('profile.update', { profile: name, persona: draft.text, personaWas })))
      return;
    const typedSince = usePersonaDrafts.getState()[path];
    if (typedSince) setPersonaDraft(path, { ...typedSince, base: draft.text });
  }

  return (
    <div className="flex flex-1 flex-col gap-3">
      <p className="text-dim">{t('personaHint')}</p>
      {conflict && (
        <Notice title={t('personaChanged')} lines={[t('personaChangedHint')]} urgent>
          <pre
            tabIndex={0}
            className="max-h-24 w-full overflow-y-auto rounded-md bg-card p-2 text-xs whitespace-pre-wrap"
          >
            {persona}
          </pre>
          <Button onClick={discard}>{t('useTheirs')}</Button>
          <Button onClick={() => save(persona)}>{t('useMine')}</Button>
        </Notice>
      )}
      <Editor
        label={t('persona')}
        placeholder={t('personaPlaceholder')}
        value={draft?.text ?? persona}
        onChange={(text) => setPersonaDraft(path, { text, base: draft?.base ?? persona })}
        onSave={() => save(draft?.base ?? persona)}
      />
      <div className="flex items-center gap-2">
        <Button variant="primary" disabled={!draft || conflict} onClick={() => save(persona)}>
          {t('save')}
        </Button>
        <Button disabled={!draft} onClick={discard}>
          {t('discard')}
        </Button>
        <span role="status" className="ml-1 text-dim">
          {draft ? t('unsaved') : t('saved')}
        </span>
      </div>
    </div>
  );
}
