// A page that somebody else wrote. Its frame has an origin of its own and runs no script, and its policy loads nothing.
import DOMPurify from 'dompurify';
import { type ReactNode, useMemo } from 'react';
import { Loading } from '../../ui/States.tsx';
import { NoPreview } from './NoPreview.tsx';
import { useMade } from './useMade.ts';

const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'";
/** The frame may open no window, so a link that asks for one goes nowhere. */
const HEAD = `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><meta http-equiv="x-dns-prefetch-control" content="off"><base target="_blank">`;

/** No policy stops a hint to connect early, so the tags that could give one go, with scripts and inner frames. */
const inert = (html: string): string => HEAD + DOMPurify.sanitize(html, { WHOLE_DOCUMENT: true });

/** `make` gives the HTML, and must stay the same between renders. */
export function Frame({ title, make }: { title: string; make: () => Promise<string> }): ReactNode {
  const page = useMade(useMemo(() => () => make().then(inert), [make]));
  if (page === null) return <NoPreview reason="damaged" />;
  if (!page) return <Loading />;
  return (
    <iframe title={title} sandbox="" srcDoc={page} className="min-h-0 w-full flex-1 bg-white scheme-light" />
  );
}
