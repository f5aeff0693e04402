// Pages are drawn on a canvas, so a document's scripts, forms and links never come to life.
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { getDocument, GlobalWorkerOptions, type PDFDocumentProxy } from 'pdfjs-dist';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { CharacterMaps } from '#resources/character-maps.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Loading } from '../../ui/States.tsx';
import { t } from '../strings.ts';
import { NoPreview } from './NoPreview.tsx';

const LONGEST_SIDE = 2000;

GlobalWorkerOptions.workerSrc = new URL('pdfjs-dist/build/pdf.worker.min.mjs', import.meta.url).href;

function useDocument(data: string): PDFDocumentProxy | 'damaged' | undefined {
  const [document, setDocument] = useState<PDFDocumentProxy | 'damaged'>();
  useEffect(() => {
    const loading = getDocument({
      data: Uint8Array.fromBase64(data),
      useWasm: false,
      BinaryDataFactory: CharacterMaps,
    });
    loading.promise.then(setDocument, () => loading.destroyed || setDocument('damaged'));
    return () => void loading.destroy();
  }, [data]);
  return document;
}

function Page({ document, number }: { document: PDFDocumentProxy; number: number }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [text, setText] = useState<string | null>('');
  useEffect(() => {
    async function draw(element: HTMLCanvasElement): Promise<string> {
      const page = await document.getPage(number);
      const { width, height } = page.getViewport({ scale: 1 });
      const viewport = page.getViewport({ scale: LONGEST_SIDE / Math.max(width, height) });
      Object.assign(element, { width: viewport.width, height: viewport.height });
      await page.render({ canvas: element, viewport }).promise;
      return (await page.getTextContent()).items.map((item) => ('str' in item ? item.str : '')).join(' ');
    }
    if (canvas.current) draw(canvas.current).then(setText, () => setText(null));
  }, [document, number]);
  if (text === null) return <NoPreview reason="damaged" />;
  return (
    <canvas ref={canvas} className="w-full border bg-white">
      {text}
    </canvas>
  );
}

export function Pdf({ data }: { data: string }): ReactNode {
  const document = useDocument(data);
  const [page, setPage] = useState(1);
  if (!document) return <Loading />;
  if (document === 'damaged') return <NoPreview reason="damaged" />;
  const pages = document.numPages;
  return (
    <div>
      <div data-repeats className="sticky top-0 flex items-center justify-center gap-2 bg-card pb-2 text-dim">
        <IconButton
          icon={ChevronLeft}
          label={t('previousPage')}
          disabled={page === 1}
          onClick={() => setPage(page - 1)}
        />
        <span role="status">{t('page', { page, pages })}</span>
        <IconButton
          icon={ChevronRight}
          label={t('nextPage')}
          disabled={page === pages}
          onClick={() => setPage(page + 1)}
        />
      </div>
      <Page key={page} document={document} number={page} />
    </div>
  );
}
