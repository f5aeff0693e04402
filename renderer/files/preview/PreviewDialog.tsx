// A file is only ever drawn here or shown in its folder. Nothing hands it to a program that might run it.
import { FolderOpen } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import type { Preview, TaskFile } from '#shared/workspace.ts';
import { useHostQuery } from '../../host.ts';
import { reveal } from '../../paths.ts';
import { CodeBlock } from '../../transcript/CodeBlock.tsx';
import { Markdown } from '../../transcript/Markdown.tsx';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { formatSize } from '../../ui/format.ts';
import { showOverlay } from '../../ui/overlay.tsx';
import { Loaded, Loading } from '../../ui/States.tsx';
import { t } from '../strings.ts';
import { NoPreview } from './NoPreview.tsx';

const Csv = lazy(async () => ({ default: (await import('./Csv.tsx')).Csv }));
const Pdf = lazy(async () => ({ default: (await import('./Pdf.tsx')).Pdf }));

/** In an `img`, an SVG runs no script and loads nothing. */
function Picture({ source, path }: { source: string; path: string }): ReactNode {
  const [broken, setBroken] = useState(false);
  if (broken) return <NoPreview reason="damaged" />;
  return (
    <img src={source} alt={path} className="m-auto max-w-full bg-white" onError={() => setBroken(true)} />
  );
}

function Body({ preview, path }: { preview: Preview; path: string }): ReactNode {
  if ('data' in preview) {
    const { kind, mediaType, data } = preview;
    return kind === 'pdf' ? (
      <Pdf data={data} />
    ) : (
      <Picture source={`data:${mediaType};base64,${data}`} path={path} />
    );
  }
  if (!('text' in preview)) return <NoPreview reason={preview.kind} />;
  const { kind, text, cut } = preview;
  if (!text) return <NoPreview reason="emptyFile" />;
  if (kind === 'csv') return <Csv text={text} cut={cut} />;
  return (
    <div className="space-y-3">
      {kind === 'markdown' ? (
        <Markdown text={text} />
      ) : (
        <CodeBlock code={text} language={/\.(\w+)$/.exec(path)?.[1] ?? ''} />
      )}
      {cut && <p className="text-dim">{t('cut')}</p>}
    </div>
  );
}

function PreviewDialog({
  id,
  file,
  onClose,
}: {
  id: string;
  file: TaskFile;
  onClose: () => void;
}): ReactNode {
  const { area, path, size, location } = file;
  const query = useHostQuery('task.preview', { id, area, path });
  return (
    <Dialog wide title={path} description={formatSize(size)} onClose={onClose}>
      <div
        tabIndex={0}
        className="grid min-h-32 grid-cols-[100%] overflow-auto outline-none focus-visible:outline-1"
      >
        <Suspense fallback={<Loading />}>
          <Loaded query={query}>{(preview) => <Body preview={preview} path={path} />}</Loaded>
        </Suspense>
      </div>
      {location && (
        <Button icon={FolderOpen} className="self-start" onClick={() => reveal(location)}>
          {t('reveal')}
        </Button>
      )}
    </Dialog>
  );
}

export const showPreview = (id: string, file: TaskFile): void =>
  showOverlay((close) => <PreviewDialog id={id} file={file} onClose={close} />);
