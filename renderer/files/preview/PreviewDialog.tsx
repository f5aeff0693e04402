// One of a task's files, in the whole window.
import { clsx } from 'clsx';
import { ExternalLink, FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { extensionOf, isSafeToOpen } from '#shared/documents.ts';
import type { Preview, TaskFile } from '#shared/workspace.ts';
import { onDemand } from '../../app/on-demand.tsx';
import { useHostQuery } from '../../host.ts';
import { language } from '../../i18n.ts';
import { openFile, reveal } from '../../paths.ts';
import { CodeBlock } from '../../transcript/CodeBlock.tsx';
import { Button } from '../../ui/Button.tsx';
import { WindowDialog } from '../../ui/Dialog.tsx';
import { formatSize } from '../../ui/format.ts';
import { showOverlay } from '../../ui/overlay.tsx';
import { Loaded, Loading } from '../../ui/States.tsx';
import { t } from '../strings.ts';
import type { ShownFile } from './neighbours.ts';
import { NoPreview } from './NoPreview.tsx';
import { Prose } from './Prose.tsx';
import { Sheets } from './Sheets.tsx';

const Csv = onDemand(async () => (await import('./Csv.tsx')).Csv, Loading);
const Docx = onDemand(async () => (await import('./Docx.tsx')).Docx, Loading);
const Html = onDemand(async () => (await import('./Html.tsx')).Html, Loading);
const Pdf = onDemand(async () => (await import('./Pdf.tsx')).Pdf, Loading);

/** In an `img`, an SVG runs no script and loads nothing. */
function Picture({ source, path }: { source: string; path: string }): ReactNode {
  const [broken, setBroken] = useState(false);
  if (broken) return <NoPreview reason="damaged" />;
  return (
    <img src={source} alt={path} className="m-auto max-w-full bg-white" onError={() => setBroken(true)} />
  );
}

/** `wide` is for what has no width of its own to be read at. */
function Scrolled({ wide, children }: { wide?: boolean; children: ReactNode }): ReactNode {
  return (
    <div tabIndex={0} className="min-h-0 flex-1 overflow-auto -outline-offset-2">
      <div className={clsx('mx-auto grid min-h-32 grid-cols-[100%] gap-3 p-5', !wide && 'max-w-4xl')}>
        {children}
      </div>
    </div>
  );
}

function Text({
  preview,
  file,
}: {
  preview: Extract<Preview, { text: string }>;
  file: ShownFile;
}): ReactNode {
  const { kind, text, cut } = preview;
  if (!text) return <NoPreview reason="emptyFile" />;
  if (kind === 'html') return <Html file={file} text={text} />;
  if (kind === 'csv')
    return (
      <Scrolled wide>
        <Csv text={text} cut={cut} />
      </Scrolled>
    );
  return (
    <Scrolled wide={kind === 'text'}>
      {kind === 'text' ? (
        <CodeBlock code={text} language={extensionOf(file.path)} />
      ) : (
        <Prose file={file} text={text} pictures={kind === 'converted' ? preview.pictures : undefined} />
      )}
      {cut && <p className="text-dim">{t('cut')}</p>}
    </Scrolled>
  );
}

function Body({ preview, file }: { preview: Preview; file: ShownFile }): ReactNode {
  if ('text' in preview) return <Text preview={preview} file={file} />;
  switch (preview.kind) {
    case 'docx':
      return <Docx data={preview.data} path={file.path} />;
    case 'sheets':
      return <Sheets sheets={preview.sheets} />;
    case 'pdf':
      return (
        <Scrolled>
          <Pdf data={preview.data} />
        </Scrolled>
      );
    case 'image':
      return (
        <Scrolled wide>
          <Picture source={`data:${preview.mediaType};base64,${preview.data}`} path={file.path} />
        </Scrolled>
      );
    case 'binary':
    case 'too_large':
      return <NoPreview reason={preview.kind} />;
  }
}

function PreviewDialog({ file, onClose }: { file: ShownFile & TaskFile; onClose: () => void }): ReactNode {
  const { id, area, path, size, location } = file;
  const query = useHostQuery('task.preview', { id, area, path, language: language() });
  const actions = location && (
    <>
      {isSafeToOpen(path) && (
        <Button icon={ExternalLink} onClick={() => openFile(location)}>
          {t('open')}
        </Button>
      )}
      <Button icon={FolderOpen} onClick={() => reveal(location)}>
        {t('reveal')}
      </Button>
    </>
  );
  return (
    <WindowDialog title={path} description={formatSize(size)} actions={actions} onClose={onClose}>
      <Loaded query={query}>{(preview) => <Body preview={preview} file={file} />}</Loaded>
    </WindowDialog>
  );
}

export function showPreview(id: string, file: TaskFile): void {
  const shown = { ...file, id };
  showOverlay((close) => <PreviewDialog file={shown} onClose={close} />);
}
