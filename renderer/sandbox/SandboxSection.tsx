import { Fragment, type ReactNode } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import { type AgentSandbox, describeIgnored, SANDBOX_LIMITS, SANDBOX_STATES } from '#shared/sandbox.ts';
import { type Query, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { changeSetting } from '../profile/config.ts';
import { SettingField } from '../profile/SettingField.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { Field } from '../ui/Field.tsx';
import { Section } from '../ui/Section.tsx';
import { Select } from '../ui/Select.tsx';
import { Loaded } from '../ui/States.tsx';
import { Problem } from './Problem.tsx';
import { t } from './strings.ts';

const MODES = ['auto', 'true', 'false'] as const;

export const useSandbox = (profile: string): Query<AgentSandbox> =>
  useHostQuery('backend.sandbox', { profile }, ['profiles.changed']);

function Summary({
  sandbox: { mode, state, status, network, hidden },
}: {
  sandbox: AgentSandbox;
}): ReactNode {
  if (mode && !status.ok) return <Problem title={SANDBOX_STATES[state]} problem={status} />;
  const limits = [
    ['writes', SANDBOX_LIMITS.writes],
    ['hides', SANDBOX_LIMITS.hides],
    ['reaches', SANDBOX_LIMITS[network ? 'online' : 'offline']],
  ] as const;
  return (
    <div className="space-y-2 rounded-lg border bg-card p-3">
      <p role="status" className={`font-medium ${mode ? '' : 'text-attention'}`}>
        {say(SANDBOX_STATES[state])}
      </p>
      {mode && (
        <>
          <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-1">
            {limits.map(([name, words]) => (
              <Fragment key={name}>
                <dt className="font-medium">{t(name)}</dt>
                <dd className="text-dim">{say(words)}</dd>
              </Fragment>
            ))}
          </dl>
          <Disclosure summary={t('hidden')} className="text-xs text-dim">
            <pre className="font-mono text-xs wrap-anywhere whitespace-pre-wrap">{hidden.join('\n')}</pre>
          </Disclosure>
        </>
      )}
    </div>
  );
}

export function SandboxSection({ profile }: { profile: ProfileDetail }): ReactNode {
  const query = useSandbox(profile.name);
  const sandbox = query.data;
  // With no mode of its own it has the home's. Approvals that are off leave the choice at automatic.
  const mode =
    profile.settings.terminal.sandbox ?? (!sandbox || sandbox.state === 'unguarded' ? 'auto' : sandbox.mode);
  return (
    <Section title={t('title')} hint={t('hint')}>
      <Loaded query={query}>{(loaded) => <Summary sandbox={loaded} />}</Loaded>
      <Field label={t('mode')}>
        <Select
          value={`${mode}`}
          options={MODES.map((value) => ({ value, label: t(value) }))}
          onChange={(value) =>
            changeSetting(profile.name, 'terminal.sandbox', value === 'auto' ? value : value === 'true')
          }
        />
      </Field>
      {sandbox?.mode !== false && (
        <>
          {(['writable', 'readable'] as const).map((list) => (
            <div key={list} className="space-y-1">
              <SettingField
                profile={profile}
                setting={`terminal.${list}`}
                label={t(list)}
                hint={t('pathsHint')}
              />
              {sandbox?.[list]
                .filter(({ ignored }) => ignored)
                .map(({ path }) => (
                  <p key={path} role="alert" className="text-xs wrap-anywhere text-attention">
                    {say(describeIgnored(path))}
                  </p>
                ))}
            </div>
          ))}
          <SettingField profile={profile} setting="terminal.network" label={t('network')} />
        </>
      )}
    </Section>
  );
}
