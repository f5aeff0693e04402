import { type ChangeEvent, type ReactNode, useState } from 'react';
import { type McpServer, type McpTarget, readPairs } from '#shared/mcp.ts';
import { commandWords } from '#shared/text.ts';
import { host } from '../host.ts';
import { say } from '../i18n.ts';
import { Checkbox } from '../ui/Checkbox.tsx';
import { Field } from '../ui/Field.tsx';
import { FormDialog } from '../ui/FormDialog.tsx';
import { Input, Textarea } from '../ui/Input.tsx';
import { Select } from '../ui/Select.tsx';
import { useSubmit } from '../ui/submit.ts';
import { t } from './strings.ts';

type Draft = Record<'name' | 'command' | 'args' | 'env' | 'url' | 'headers', string>;

const pairLines = (pairs: Record<string, string>, separator: string): string =>
  Object.entries(pairs)
    .map((pair) => pair.join(separator))
    .join('\n');

function draftOf(server?: McpServer): Draft {
  const { command, args, env, url, headers } = {
    command: '',
    args: [],
    env: {},
    url: '',
    headers: {},
    ...server?.target,
  };
  return {
    name: server?.name ?? '',
    command,
    args: args.join('\n'),
    env: pairLines(env, '='),
    url,
    headers: pairLines(headers, ': '),
  };
}

function targetOf({ command, args, env, url, headers }: Draft, isRemote: boolean): McpTarget {
  if (isRemote) return { url: url.trim(), headers: readPairs(headers.split('\n'), ':') };
  const [program = '', ...first] = commandWords(command);
  return {
    command: program,
    args: [...first, ...args.split('\n').flatMap((line) => line.trim() || [])],
    env: readPairs(env.split('\n'), '='),
  };
}

interface ServerDialogProps {
  profile: string;
  /** The one to edit. */
  server?: McpServer;
  close: () => void;
}

export function ServerDialog({ profile, server, close }: ServerDialogProps): ReactNode {
  const [draft, setDraft] = useState(() => draftOf(server));
  const [isRemote, setRemote] = useState(draft.url !== '');
  const [isSaved, setSaved] = useState(server !== undefined);
  const [sent, setSent] = useState<Draft>();
  const [sandbox, setSandbox] = useState(server?.sandbox ?? false);
  const name = draft.name.trim();

  const bind = (key: keyof Draft): object => ({
    value: draft[key],
    spellCheck: false,
    className: 'font-mono',
    onChange: (event: ChangeEvent<HTMLInputElement>) => setDraft({ ...draft, [key]: event.target.value }),
  });

  const ready = name !== '' && (isRemote ? draft.url : draft.command).trim() !== '';
  const form = useSubmit(ready, async () => {
    const target = targetOf(draft, isRemote);
    const { problem, signIn } = await host.call('mcp.save', {
      profile,
      name,
      target,
      sandbox: sandbox && !isRemote,
      replace: isSaved,
    });
    if (!problem || signIn === 'needed') return close();
    setSaved(true);
    setSent(draft);
    throw new Error(`${t('savedButFailed')}\n${say(problem)}`);
  });

  return (
    <FormDialog
      title={isSaved ? t('edit', { name }) : t('add')}
      form={form}
      action={t('save')}
      kept={sent === draft || undefined}
      onClose={close}
    >
      {!isSaved && (
        <Field label={t('name')}>
          <Input placeholder="notes" {...bind('name')} />
        </Field>
      )}
      <Field label={t('kind')}>
        <Select
          value={isRemote ? 'remote' : 'local'}
          options={(['local', 'remote'] as const).map((value) => ({ value, label: t(value) }))}
          onChange={(kind) => setRemote(kind === 'remote')}
        />
      </Field>
      {isRemote ? (
        <>
          <Field label={t('url')}>
            <Input placeholder="https://example.com/mcp" {...bind('url')} />
          </Field>
          <Field label={t('headers')} hint={t('pairsHint')}>
            <Textarea placeholder="Authorization: Bearer ${TOKEN}" {...bind('headers')} />
          </Field>
        </>
      ) : (
        <>
          <Field label={t('command')} hint={t('commandHint')}>
            <Input placeholder="npx" {...bind('command')} />
          </Field>
          <Field label={t('args')} hint={t('argsHint')}>
            <Textarea placeholder={'-y\n@modelcontextprotocol/server-memory'} {...bind('args')} />
          </Field>
          <Field label={t('env')} hint={t('pairsHint')}>
            <Textarea placeholder="API_TOKEN=${API_TOKEN}" {...bind('env')} />
          </Field>
          <Field inline label={t('sandbox')} hint={t('sandboxHint')}>
            <Checkbox checked={sandbox} onChange={setSandbox} />
          </Field>
        </>
      )}
    </FormDialog>
  );
}
