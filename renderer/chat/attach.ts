import { toast } from 'sonner';
import { IMAGE_TYPES, MAX_FILE_BYTES, MAX_IMAGES } from '#shared/api/chat.ts';
import { changeDraft, draftOf, type Picture } from './drafts.ts';
import type { Chat } from './place.ts';
import { t } from './strings.ts';

/** Within these, every provider takes an image. */
const LONGEST_SIDE = 2000;
const MAX_IMAGE_BYTES = 3 * 2 ** 20;

const base64Of = async (blob: Blob): Promise<string> => (await blob.bytes()).toBase64();

async function pictureOf(file: File, mediaType: Picture['mediaType']): Promise<Picture> {
  const bitmap = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(bitmap.width, bitmap.height));
  if (scale === 1 && file.size <= MAX_IMAGE_BYTES) return { mediaType, data: await base64Of(file) };

  const canvas = new OffscreenCanvas(Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale));
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  // JPEG would turn what is transparent black.
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  const smaller = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.9 });
  return { mediaType: 'image/jpeg', data: await base64Of(smaller) };
}

async function attachOne(chat: Chat, file: File): Promise<void> {
  const { name } = file;
  const mediaType = IMAGE_TYPES.find((type) => type === file.type);
  if (file.size > MAX_FILE_BYTES) {
    toast.error(t('tooLarge', { name, limit: MAX_FILE_BYTES / 2 ** 20 }));
  } else if (!mediaType) {
    const data = await base64Of(file);
    changeDraft(chat, { files: [...draftOf(chat).files, { name, data }] });
  } else if (draftOf(chat).images.length >= MAX_IMAGES) {
    toast.error(t('tooMany', { limit: MAX_IMAGES }), { id: 'tooMany' });
  } else {
    const picture = await pictureOf(file, mediaType);
    changeDraft(chat, { images: [...draftOf(chat).images, picture] });
  }
}

/** Adds files to a chat's draft. The model sees an image; any other file is copied to where the agent works. */
export async function attach(chat: Chat, files: File[]): Promise<void> {
  for (const file of files) {
    await attachOne(chat, file).catch(() => toast.error(t('unreadable', { name: file.name })));
  }
}
