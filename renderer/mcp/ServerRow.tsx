import { LogOut, Pencil, RefreshCw, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { type McpServer, targetLine } from '#shared/mcp.ts';
import { perform } from '../host.ts';
import { say } from '../i18n.ts';
import { IconButton } from '../ui/Button.tsx';
import { Disclosure } from '../ui/Disclosure.tsx';
import { confirm } from '../ui/overlay.tsx';
import { useBusy } from '../ui/submit.ts';
import { Switch } from '../ui/Switch.tsx';
import { SignIn } from './SignIn.tsx';
import { t } from './strings.ts';

interface ServerProps {
  profile: string;
  server: McpServer;
}

function Tools({ profile, server: { name, tools } }: ServerProps): ReactNode {
  return (
    <Disclosure
      summary={t('toolsOn', { on: tools.filter(({ enabled }) => enabled).length, all: tools.length })}
      className="text-xs text-dim"
    >
      <ul className="space-y-2 pb-1">
        {tools.map((tool) => (
          <li key={tool.name} className="flex items-center gap-4">
            <div className="min-w-0 flex-1">
              <code>{tool.name}</code>
              {tool.readOnly && <span className="ml-2 text-xs text-good">{t('readOnly')}</span>}
              <p className="line-clamp-2 text-xs text-dim">{tool.description}</p>
            </div>
            <Switch
              aria-label={tool.name}
              checked={tool.enabled}
              onChange={(on) => perform('mcp.switch', { profile, name, on, tools: [tool.name] })}
            />
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}

export function ServerRow({
  profile,
  server,
  edit,
  children,
}: ServerProps & { edit: () => void; children: ReactNode }): ReactNode {
  const { name, problem, tools, signIn, leftOut } = server;
  const [busy, start] = useBusy();
  const refresh = (): void => start(() => perform('mcp.refresh', { profile, name }));

  async function remove(): Promise<void> {
    const question = { title: t('removeNamed', { name }), description: t('removeHint'), action: t('remove') };
    if (await confirm({ ...question, danger: true })) await perform('mcp.remove', { profile, name });
  }

  const isBare = !problem && tools.length === 0;
  const status = busy ? t('asking') : isBare && t(server.checkedAt === null ? 'notTried' : 'noTools');
  return (
    <li className="space-y-1 px-3 py-2 wrap-anywhere">
      <div className="flex items-center gap-1.5">
        <div className="mr-2 min-w-0 flex-1">
          <div className="font-medium">{name}</div>
          <div className="truncate font-mono text-xs text-dim">{targetLine(server.target)}</div>
          {server.target && 'command' in server.target && (
            <div className="text-xs text-dim">{t(server.sandbox ? 'sandboxed' : 'unsandboxed')}</div>
          )}
          {signIn === 'done' && <div className="text-xs text-good">{t('signedIn')}</div>}
        </div>
        {signIn === 'done' && (
          <IconButton
            icon={LogOut}
            label={t('signOut', { name })}
            onClick={() => start(() => perform('mcp.signOut', { profile, name }))}
          />
        )}
        <IconButton icon={RefreshCw} label={t('refresh', { name })} onClick={refresh} />
        <IconButton icon={Pencil} label={t('edit', { name })} onClick={edit} />
        <IconButton icon={Trash2} label={t('removeNamed', { name })} onClick={remove} />
        <Switch
          aria-label={name}
          checked={server.enabled}
          onChange={(on) => perform('mcp.switch', { profile, name, on })}
        />
      </div>
      {status && (
        <p role="status" className="text-xs text-dim">
          {status}
        </p>
      )}
      {problem && !busy && <p className="text-xs whitespace-pre-line text-danger">{say(problem)}</p>}
      {signIn === 'needed' && <SignIn profile={profile} name={name} />}
      {leftOut.length > 0 && (
        <p className="text-xs text-dim">{t('leftOut', { names: leftOut.join(', ') })}</p>
      )}
      {server.enabled && tools.length > 0 && <Tools profile={profile} server={server} />}
      {server.enabled && children}
    </li>
  );
}
