import { Fragment, type ReactNode } from 'react';
import { ALLOW_PATHS, type Approval, describeNeed, RISKS, sandboxSide, visible } from '#shared/approvals.ts';
import type { InboxItem } from '#shared/inbox.ts';
import { perform } from '../host.ts';
import { say } from '../i18n.ts';
import { t as projects } from '../projects/strings.ts';
import { Button } from '../ui/Button.tsx';
import { Textarea } from '../ui/Input.tsx';
import { useBusy } from '../ui/submit.ts';
import { useDraft } from '../ui/useDraft.ts';
import { machineName } from './machine.ts';
import { t } from './strings.ts';

function alwaysLabel({ tool, risks, directory }: Approval): string {
  if (risks[0] === 'mcp') return t('alwaysTool');
  if (tool === 'execute_code') return t('alwaysCode');
  return t(directory ? 'alwaysCommand' : 'alwaysFile');
}

function Facts({ approval }: { approval: Approval }): ReactNode {
  const { command, risks, paths = [], directory, backend, reason, needs = [] } = approval;
  const side = sandboxSide(approval);
  const facts = [
    [
      t('also'),
      risks
        .slice(1)
        // That has a line of its own.
        .filter((risk) => risk !== 'unsandboxed')
        .map((risk) => say(RISKS[risk]))
        .join('\n'),
    ],
    [t('touches'), paths.filter((path) => !command.includes(path)).join('\n')],
    [t('folder'), directory],
    [t('machine'), backend && machineName(backend)],
    [t('side'), side && say(side)],
    [t('reason'), reason],
    [t('needs'), needs.map((need) => say(describeNeed(need))).join('\n')],
  ];
  return (
    <>
      <pre className="rounded-md border bg-card px-2.5 py-2 font-mono text-xs wrap-anywhere whitespace-pre-wrap">
        {visible(command)}
      </pre>
      <dl className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-0.5 text-xs empty:hidden">
        {facts.map(
          ([name, value]) =>
            value && (
              <Fragment key={name}>
                <dt className="font-medium">{name}</dt>
                <dd className="wrap-anywhere whitespace-pre-wrap">{visible(value)}</dd>
              </Fragment>
            ),
        )}
      </dl>
    </>
  );
}

/** What an agent asks to do, with the answers on offer. */
export function Decide({ item: { id, detail } }: { item: InboxItem<'approval'> }): ReactNode {
  const {
    value: { note },
    change,
  } = useDraft<{ note: string | null }>(`deny ${id}`, { note: null });
  const setNote = (text: string | null): void => change({ note: text });
  const [busy, start] = useBusy();
  const { approval } = detail;

  const allow = (how: { always?: true; paths?: true; projectPaths?: true }): void =>
    start(() => perform('inbox.approve', { id, ...how }));
  const deny = (): void => start(() => perform('inbox.deny', { id, note: note ?? '' }));

  return (
    <>
      <Facts approval={approval} />
      {note === null ? (
        <div className="flex flex-wrap gap-2">
          <Button variant="primary" disabled={busy} onClick={() => allow({})}>
            {t('once')}
          </Button>
          {approval.needs && (
            <Button disabled={busy} title={t('pathsHint')} onClick={() => allow({ paths: true })}>
              {say(ALLOW_PATHS)}
            </Button>
          )}
          {approval.project && (
            <Button
              disabled={busy}
              title={projects('allowPathsHint')}
              onClick={() => allow({ projectPaths: true })}
            >
              {projects('allowPaths', { name: approval.project })}
            </Button>
          )}
          {approval.repeatable && (
            <Button disabled={busy} onClick={() => allow({ always: true })}>
              {alwaysLabel(approval)}
            </Button>
          )}
          <Button disabled={busy} onClick={() => setNote('')}>
            {t('deny')}…
          </Button>
        </div>
      ) : (
        <div className="flex items-end gap-2">
          <Textarea
            autoFocus
            aria-label={t('note')}
            placeholder={t('note')}
            value={note}
            onChange={(event) => setNote(event.target.value)}
            onEnter={deny}
          />
          <Button variant="primary" className="h-8!" disabled={busy} onClick={deny}>
            {t('deny')}
          </Button>
          <Button className="h-8!" onClick={() => setNote(null)}>
            {t('cancel')}
          </Button>
        </div>
      )}
    </>
  );
}
