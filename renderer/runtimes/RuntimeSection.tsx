import type { ReactNode } from 'react';
import type { AgentOption } from '#shared/acp.ts';
import type { RuntimeOffer } from '#shared/api/runtimes.ts';
import { readPairs } from '#shared/mcp.ts';
import type { ProfileDetail } from '#shared/profile.ts';
import { presetOf, type RuntimeName } from '#shared/runtimes.ts';
import { MASK } from '#shared/settings.ts';
import { commandWords } from '#shared/text.ts';
import { host } from '../host.ts';
import { changeSetting } from '../profile/config.ts';
import { SettingField } from '../profile/SettingField.tsx';
import { usePane } from '../terminal/store.ts';
import { Choice } from '../ui/Choice.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Field } from '../ui/Field.tsx';
import { confirm } from '../ui/overlay.tsx';
import { SavedField } from '../ui/SavedField.tsx';
import { Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { offerOptions, useOffers } from './offers.ts';
import { RuntimeStatus } from './RuntimeStatus.tsx';
import { t } from './strings.ts';
import { useTrial } from './trial.ts';

function OptionField({ profile, option }: { profile: ProfileDetail; option: AgentOption }): ReactNode {
  const { model, options } = profile.settings.runtime;
  const isModel = option.category === 'model';
  const nameOf = (value: string): string => option.choices.find((it) => it.value === value)?.name ?? value;
  return (
    <Choice
      label={isModel ? t('model') : option.name}
      value={(isModel ? model : options[option.id]) ?? null}
      values={[null, ...option.choices.map(({ value }) => value)]}
      show={(value) => (value === null ? `${t('itsOwn')} · ${nameOf(option.current)}` : nameOf(value))}
      onChange={(value) =>
        isModel
          ? changeSetting(profile.name, 'runtime.model', value)
          : changeSetting(profile.name, 'runtime.options', { ...options, [option.id]: value })
      }
    />
  );
}

function ProgramFields({ profile }: { profile: ProfileDetail }): ReactNode {
  const { name, command, env } = profile.settings.runtime;
  function saveProgram(text: string): Promise<unknown> {
    const [program, ...args] = commandWords(text);
    const values = { 'runtime.command': program || null, ...(args.length > 0 && { 'runtime.args': args }) };
    return host.call('config.set', { profile: profile.name, values });
  }
  /** One by one, so that a key which is shown masked keeps its value. */
  function saveVariables(text: string): Promise<unknown> {
    const removed = Object.fromEntries(Object.keys(env).map((key) => [key, null]));
    const values = Object.entries({ ...removed, ...readPairs(text.split('\n'), '=') })
      .filter(([key, value]) => value !== MASK || env[key] !== MASK)
      .map(([key, value]) => [`runtime.env.${key}`, value]);
    return host.call('config.set', { profile: profile.name, values: Object.fromEntries(values) });
  }
  return (
    <div className="flex flex-col gap-4">
      <SavedField
        value={command ?? ''}
        save={saveProgram}
        label={t('program')}
        hint={t('programHint')}
        placeholder={presetOf(name)?.launch.command}
      />
      <SettingField profile={profile} setting="runtime.args" label={t('args')} hint={t('argsHint')} />
      <SavedField
        multiline
        label={t('env')}
        hint={t('envHint')}
        value={Object.entries(env)
          .map((pair) => pair.join('='))
          .join('\n')}
        save={saveVariables}
      />
    </div>
  );
}

function RuntimeSetup({ profile, offer }: { profile: ProfileDetail; offer?: RuntimeOffer }): ReactNode {
  const { name, command, args, env } = profile.settings.runtime;
  const trial = useTrial(profile.name, undefined, [name, command, args, env]);
  // Troupe sets the mode, to the one in which the program asks.
  const options =
    trial.test?.state === 'ready' ? trial.test.options.filter((it) => it.category !== 'mode') : [];
  async function signIn(): Promise<void> {
    const terminal = await trial.signIn();
    if (terminal) usePane.setState({ shown: true, chosen: terminal.id });
  }
  return (
    <>
      {name === 'custom' && <ProgramFields profile={profile} />}
      {(name !== 'custom' || command) && (
        <RuntimeStatus
          trial={trial}
          offer={offer}
          installable={profile.backend === 'local' && !command}
          onSignIn={signIn}
        />
      )}
      <div className="grid grid-cols-2 gap-3 empty:hidden">
        {options.map((option) => (
          <OptionField key={option.id} profile={profile} option={option} />
        ))}
      </div>
      {name !== 'custom' && (
        <Disclosure summary={t('advanced')}>
          <ProgramFields profile={profile} />
        </Disclosure>
      )}
    </>
  );
}

export function RuntimeSection({ profile }: { profile: ProfileDetail }): ReactNode {
  const offers = useOffers().data;
  const { command, env } = profile.settings.runtime;

  /** One program's command, keys and models mean nothing to another. */
  async function choose(name: RuntimeName | 'loop'): Promise<void> {
    const question = { title: t('switchTitle'), description: t('switchHint'), action: t('switch') };
    if ((command || Object.keys(env).length > 0) && !(await confirm(question))) return;
    await changeSetting(profile.name, 'runtime', name === 'loop' ? null : { name });
  }

  return (
    <Section title={t('runtime')} hint={t('runtimeHint')}>
      <Field label={t('runsOn')}>
        <Select
          value={profile.runtime ?? 'loop'}
          options={[
            { value: 'loop', label: t('loop') },
            ...offerOptions(offers),
            { value: 'custom', label: t('custom') },
          ]}
          onChange={choose}
        />
      </Field>
      {profile.runtime && (
        <RuntimeSetup
          key={`${profile.name}/${profile.runtime}`}
          profile={profile}
          offer={offers?.find(({ name }) => name === profile.runtime)}
        />
      )}
    </Section>
  );
}
