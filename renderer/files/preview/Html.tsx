import { type ReactNode, useCallback, useState } from 'react';
import { CodeBlock } from '../../transcript/CodeBlock.tsx';
import { LabelledCheckbox } from '../../ui/Checkbox.tsx';
import { t } from '../strings.ts';
import { Frame } from './Frame.tsx';
import { neighbourOf, pictureBeside, type ShownFile } from './neighbours.ts';

const SOURCE_CHARACTERS = 500_000;

/** The frame can fetch nothing, so the page's own pictures and style sheets are put into it. */
async function withNeighbours(file: ShownFile, html: string): Promise<string> {
  const page = new DOMParser().parseFromString(html, 'text/html');
  for (const image of page.querySelectorAll('img[src]:not([src^="data:"])')) {
    image.setAttribute('src', (await pictureBeside(file, image.getAttribute('src') ?? '')) ?? '');
    image.removeAttribute('srcset');
  }
  for (const link of page.querySelectorAll('link[rel=stylesheet]')) {
    const sheet = await neighbourOf(file, link.getAttribute('href') ?? '');
    if (sheet?.kind === 'text')
      link.replaceWith(Object.assign(page.createElement('style'), { textContent: sheet.text }));
  }
  return page.documentElement.outerHTML;
}

export function Html({ file, text }: { file: ShownFile; text: string }): ReactNode {
  const [showsSource, setShowsSource] = useState(false);
  const make = useCallback(() => withNeighbours(file, text), [file, text]);
  return (
    <>
      {showsSource ? (
        <div tabIndex={0} className="min-h-0 flex-1 space-y-3 overflow-auto p-5">
          <CodeBlock code={text.slice(0, SOURCE_CHARACTERS)} language="html" />
          {text.length > SOURCE_CHARACTERS && <p className="text-dim">{t('cut')}</p>}
        </div>
      ) : (
        <Frame title={file.path} make={make} />
      )}
      <div className="flex items-center gap-4 border-t px-5 py-2">
        <LabelledCheckbox label={t('source')} checked={showsSource} onChange={setShowsSource} />
        {/<script/i.test(text) && <p className="text-dim">{t('noScripts')}</p>}
      </div>
    </>
  );
}
