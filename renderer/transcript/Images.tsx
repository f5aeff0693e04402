import type { ReactNode } from 'react';
import type { Image } from '#shared/session.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { showOverlay } from '../ui/overlay.tsx';
import { t } from './strings.ts';

export const sourceOf = ({ mediaType, data }: Image): string => `data:${mediaType};base64,${data}`;

const enlarge = (image: Image): void =>
  showOverlay((close) => (
    <Dialog wide title={t('image')} onClose={close}>
      <img src={sourceOf(image)} alt={t('image')} className="min-h-0 object-scale-down" />
    </Dialog>
  ));

export function Images({ images = [] }: { images?: Image[] }): ReactNode {
  return (
    <div className="flex flex-wrap gap-2 empty:hidden">
      {images.map((image, position) => (
        <button key={position} type="button" className="cursor-zoom-in" onClick={() => enlarge(image)}>
          <img src={sourceOf(image)} alt={t('image')} className="h-32 rounded-lg border object-scale-down" />
        </button>
      ))}
    </div>
  );
}
