import { type ReactNode, useState } from 'react';
import { describeFolder, RULE_LISTS, type AllowRule, type RuleMatcher, visible } from '#shared/approvals.ts';
import type { ProfileDetail } from '#shared/profile.ts';
import { SANDBOX_STATES } from '#shared/sandbox.ts';
import { perform, useHostQuery } from '../host.ts';
import { say } from '../i18n.ts';
import { navigate } from '../navigation.ts';
import { changeSetting } from '../profile/config.ts';
import { useSandbox } from '../sandbox/SandboxSection.tsx';
import { Button } from '../ui/Button.tsx';
import { Field } from '../ui/Field.tsx';
import { Input } from '../ui/Input.tsx';
import { Notice, Row, Rows, Section } from '../ui/Section.tsx';
import { Loaded } from '../ui/States.tsx';
import { Switch } from '../ui/Switch.tsx';
import { machineName } from './machine.ts';
import { t } from './strings.ts';

const EXAMPLES = { allow: 'sudo apt-get install *', deny: 'git push *' };

function describe(rule: RuleMatcher): { what: string; where: string } {
  if (typeof rule === 'string') return { what: rule, where: t('anywhere') };
  const { tool, command, backend, directory, inside } = rule;
  return {
    what: directory && command ? command : `${tool} ${command ?? ''}`,
    where:
      [
        backend && machineName(backend),
        directory && say(describeFolder(directory)),
        inside && t('onlyInside'),
      ]
        .filter(Boolean)
        .join(' · ') || t('anywhere'),
  };
}

function RuleList({
  profile,
  list,
  rules,
}: {
  profile: string;
  list: AllowRule['list'];
  rules: AllowRule[];
}): ReactNode {
  const [pattern, setPattern] = useState('');
  const add = async (): Promise<void> => {
    if (await perform('approvals.add', { profile, list, pattern })) setPattern('');
  };
  return (
    <Section title={t(`${list}Title`)} hint={t(`${list}Hint`)}>
      {rules.length === 0 && <p className="text-dim">{t(`${list}Empty`)}</p>}
      <Rows>
        {rules.map(({ id, rule }) => {
          const { what, where } = describe(rule);
          const title = (
            <code className="font-mono text-xs font-normal whitespace-pre-wrap">{visible(what)}</code>
          );
          return (
            <Row key={id} title={title} detail={where}>
              <Button onClick={() => void perform('approvals.revoke', { profile, id })}>
                {t(`${list}Remove`)}
              </Button>
            </Row>
          );
        })}
      </Rows>
      <form
        className="flex items-end gap-2 *:first:flex-1"
        onSubmit={(event) => {
          event.preventDefault();
          void add();
        }}
      >
        <Field label={t(`${list}Pattern`)}>
          <Input
            className="font-mono"
            placeholder={EXAMPLES[list]}
            value={pattern}
            onChange={(event) => setPattern(event.target.value)}
          />
        </Field>
        <Button type="submit" className="h-8!" disabled={pattern.trim() === ''}>
          {t('add')}
        </Button>
      </form>
    </Section>
  );
}

export function ApprovalsTab({ profile: { name, settings } }: { profile: ProfileDetail }): ReactNode {
  const query = useHostQuery('approvals.list', { profile: name }, ['profiles.changed']);
  const sandbox = useSandbox(name).data;
  const setMode = (on: boolean): Promise<unknown> => changeSetting(name, 'approvals.mode', on ? null : 'off');
  return (
    <>
      <Section title={t('title')} hint={t('hint')}>
        <Field inline label={t('asks')} hint={t('asksHint')}>
          <Switch checked={settings.approvals.mode === 'manual'} onChange={setMode} />
        </Field>
        {sandbox && (
          <Notice title={say(SANDBOX_STATES[sandbox.state])} lines={[t('notEnough')]}>
            <Button onClick={() => navigate({ screen: 'profile', profile: name, tab: 'backend' })}>
              {t('chooseBackend')}
            </Button>
          </Notice>
        )}
      </Section>
      <Loaded query={query}>
        {(all) =>
          RULE_LISTS.map((list) => (
            <RuleList key={list} profile={name} list={list} rules={all.filter((it) => it.list === list)} />
          ))
        }
      </Loaded>
    </>
  );
}
