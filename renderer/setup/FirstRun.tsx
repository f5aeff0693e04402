import { Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import icon from '#resources/icons/icon.svg';
import type { Result } from '#shared/api/index.ts';
import type { PresetName } from '#shared/runtimes.ts';
import { SANDBOX_STATES } from '#shared/sandbox.ts';
import { desktop } from '../desktop.ts';
import { attempt, host, useHostQuery } from '../host.ts';
import { language, say } from '../i18n.ts';
import { HermesOffer, ImportMenu } from '../import-export/entrances.tsx';
import { blankDraft, connectionOf, type ModelDraft } from '../model/draft.ts';
import { LocalServers } from '../model/LocalServers.tsx';
import { ModelForm } from '../model/ModelForm.tsx';
import { FirstRuntime } from '../runtimes/FirstRuntime.tsx';
import { offerOptions, useOffers } from '../runtimes/offers.ts';
import { t as runtimeText } from '../runtimes/strings.ts';
import { Problem } from '../sandbox/Problem.tsx';
import { LanguagePicker } from '../settings/LanguagePicker.tsx';
import { NetworkButton } from '../settings/NetworkSettings.tsx';
import { Avatar } from '../ui/Avatar.tsx';
import { Button } from '../ui/Button.tsx';
import { Checkbox } from '../ui/Checkbox.tsx';
import { Field } from '../ui/Field.tsx';
import { Notice } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { useProbe } from '../ui/useCheck.tsx';
import { useDraft } from '../ui/useDraft.ts';
import { t } from './strings.ts';

export function FirstRun({ setup }: { setup: Result<'setup.state'> }): ReactNode {
  const known = { environment: setup.environmentKeys };
  // Another language draws the whole window afresh.
  const { value, change, discard } = useDraft('first run', {
    draft: blankDraft(setup.environmentKeys[0] ?? 'openai'),
    team: setup.starterTeam.map(({ name }) => name),
    // No runtime is chosen for the person, since choosing one starts another vendor's program.
    runsOn: 'loop' as PresetName | 'loop',
  });
  const { draft, team, runsOn } = value;
  const setDraft = (next: ModelDraft): void => change({ draft: next });
  const setRunsOn = (next: typeof runsOn): void => change({ runsOn: next });
  const fallback = useHostQuery('backend.fallback', {}).data;
  const choice = { connection: connectionOf(draft, known), model: draft.model };
  const offers = useOffers().data;
  const [isReady, setReady] = useState(false);
  const found = offers?.filter((it) => it.found) ?? [];
  const offer = offers?.find(({ name }) => name === runsOn);
  const finish = useProbe([choice, runsOn], async () => {
    // A wrong key is better found here than by the first task.
    if (!offer) await host.call('model.test', choice);
    await host.call('setup.finish', {
      ...(offer ? { runtime: offer.name } : choice),
      team,
      language: language(),
    });
    discard();
  });
  const canStart = !finish.busy && (runsOn === 'loop' ? draft.model.trim() !== '' : isReady);

  return (
    <main className="flex flex-1 overflow-y-auto">
      <div className="m-auto w-4xl space-y-6 p-8 short:space-y-4 short:py-4">
        <header className="flex items-center gap-3">
          <img src={icon} alt="" className="size-12" />
          <div className="flex-1">
            <h1 className="text-xl font-semibold">{t('welcome')}</h1>
            <p className="text-dim">{t('pitch')}</p>
          </div>
          <ImportMenu />
          <NetworkButton />
          <LanguagePicker />
        </header>
        <HermesOffer />
        <div className="grid grid-cols-2 gap-10">
          <section className="space-y-3">
            <h2 className="text-base font-semibold">{t('connect')}</h2>
            {runsOn === 'loop' && found.length > 0 && (
              <Notice title={t('found')} lines={[]}>
                {found.map(({ name, label }) => (
                  <Button key={name} onClick={() => setRunsOn(name)}>
                    {t('use', { label })}
                  </Button>
                ))}
              </Notice>
            )}
            <Field label={runtimeText('runsOn')}>
              <Select
                value={runsOn}
                onChange={setRunsOn}
                options={[{ value: 'loop', label: t('withKey') }, ...offerOptions(offers)]}
              />
            </Field>
            {runsOn === 'loop' && <LocalServers draft={draft} onPick={setDraft} />}
            {runsOn === 'loop' && (
              <ModelForm
                draft={draft}
                known={known}
                onChange={setDraft}
                onEnter={() => canStart && finish.run()}
              />
            )}
            {offer && <FirstRuntime key={offer.name} offer={offer} onReady={setReady} />}
          </section>
          <section className="space-y-3">
            <h2 className="text-base font-semibold">{t('team')}</h2>
            <div className="divide-y rounded-lg border">
              {setup.starterTeam.map(({ name, displayName, description, color }) => (
                <label key={name} className="flex items-center gap-3 px-3 py-2">
                  <Avatar profile={{ displayName: say(displayName), color }} size="lg" />
                  <span className="min-w-0 flex-1">
                    <span className="block font-medium">{say(displayName)}</span>
                    <span className="line-clamp-2 text-xs text-dim">{say(description)}</span>
                  </span>
                  <Checkbox
                    checked={team.includes(name)}
                    onChange={(wanted) =>
                      change({ team: wanted ? [...team, name] : team.filter((each) => each !== name) })
                    }
                  />
                </label>
              ))}
            </div>
          </section>
        </div>
        {fallback && <Problem title={SANDBOX_STATES.failed} problem={fallback} />}
        <footer className="sticky bottom-0 flex items-center gap-3 border-t bg-page py-4">
          {finish.answer?.ok === false ? (
            <p role="alert" className="flex-1 wrap-anywhere text-danger">
              {say(finish.answer.error)}
            </p>
          ) : (
            <p className="flex-1 text-xs text-dim">{fallback === null && t('rights')}</p>
          )}
          <Button
            icon={Play}
            className="h-8!"
            onClick={() => attempt(desktop.call('app.open', { home: 'tour' }))}
          >
            {t('tour')}
          </Button>
          <Button
            variant="primary"
            className="h-8! px-5"
            busy={finish.busy}
            disabled={!canStart}
            onClick={finish.run}
          >
            {t('start')}
          </Button>
        </footer>
      </div>
    </main>
  );
}
