import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { reveal } from '../paths.ts';
import { t } from './strings.ts';

const LINK_PROTOCOLS = ['http:', 'https:', 'mailto:'];

/** Not a network share, which only to look for would be to contact a stranger's server. */
const ON_THIS_COMPUTER = /^(\/(?![/\\])|[a-z]:[/\\])/i;

/** Markdown escapes a link's address as a URL. */
function pathIn(href: string): string {
  const path = href.replace(/^file:\/\/(?=\/)(\/(?=[a-z]:))?/i, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** What is no web address cannot be followed, so it is spelt out. */
function FileLink({ path, children }: { path: string; children: ReactNode }): ReactNode {
  return (
    <>
      {children !== path && <>{children} </>}
      <code>{path}</code>
      {ON_THIS_COMPUTER.test(path) && (
        <button
          type="button"
          title={t('reveal')}
          aria-label={t('reveal')}
          className="ml-1 rounded-sm p-0.5 align-middle text-dim hover:bg-hover"
          onClick={() => reveal(path)}
        >
          <FolderOpen />
        </button>
      )}
    </>
  );
}

/** The main process hands a new window's address to the browser. The title shows where the link really goes. */
export function Link({ href = '', children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href || href.startsWith('#')) return children;
  const url = URL.parse(href);
  if (!url || !LINK_PROTOCOLS.includes(url.protocol))
    return <FileLink path={pathIn(href)}>{children}</FileLink>;
  return (
    <a href={url.href} title={url.href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
