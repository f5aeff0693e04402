import { type Canvas, createCanvas, type Image as Bitmap, ImageData, loadImage } from '@napi-rs/canvas';
import { imageSize } from 'image-size';
import { DOCUMENT_LIMITS } from '#shared/documents.ts';
import { Refusal } from '#shared/refusal.ts';
import type { Image, ToolResult } from '#shared/session.ts';
import { damaged } from './faults.ts';
import type { Reader } from './reader.ts';

const JPEG_QUALITY = 85;
const HEIC_BRANDS = ['heic', 'heix', 'hevc', 'hevx', 'mif1', 'msf1'];

async function fromHeic(bytes: Buffer): Promise<Canvas> {
  const { width, height, data } = await (await import('heic-decode')).default({ buffer: bytes });
  const canvas = createCanvas(width, height);
  canvas.getContext('2d').putImageData(new ImageData(data, width, height), 0, 0);
  return canvas;
}

interface Decoded {
  bitmap: Bitmap | Canvas;
  /** Its format loses detail anyway. */
  isPhoto: boolean;
  /** Of a drawing, which is given as many pixels as will fit. */
  size?: { width: number; height: number };
}

async function fromSvg(bytes: Buffer, width: number, height: number): Promise<Decoded> {
  const scale = DOCUMENT_LIMITS.imageSide / Math.max(width, height);
  const bitmap = Object.assign(await loadImage(bytes), { width: width * scale, height: height * scale });
  return { bitmap, isPhoto: false, size: { width, height } };
}

/** Upright, whichever way the camera was held. */
async function decode(name: string, bytes: Buffer): Promise<Decoded> {
  try {
    const { width, height, type = '' } = imageSize(bytes);
    if (width * height > DOCUMENT_LIMITS.pixels) {
      const limit = DOCUMENT_LIMITS.pixels / 1e6;
      throw new Refusal(
        `${name} is ${width}×${height}, more than the limit of ${limit} million pixels.`,
        `${name} 的尺寸为 ${width}×${height}，超过了 ${limit * 100} 万像素的上限。`,
      );
    }
    if (type === 'svg') return await fromSvg(bytes, width, height);
    const isHeic = HEIC_BRANDS.includes(type);
    return { bitmap: await (isHeic ? fromHeic(bytes) : loadImage(bytes)), isPhoto: isHeic || type === 'jpg' };
  } catch (error) {
    throw error instanceof Refusal ? error : damaged(name);
  }
}

export interface Fitted {
  image: Image;
  /** Before it was scaled. */
  width: number;
  height: number;
}

/** As a PNG or JPEG that every provider takes. It is always drawn anew, which also drops a photo's location. */
export async function fitImage(name: string, bytes: Buffer): Promise<Fitted> {
  const { bitmap, isPhoto, size } = await decode(name, bytes);
  const { width, height } = bitmap;
  const scale = Math.min(1, DOCUMENT_LIMITS.imageSide / Math.max(width, height));
  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = createCanvas(across as number, down as number);
  const context = canvas.getContext('2d');
  // What is transparent would turn black, in a JPEG and for some models.
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);

  let [mediaType, data] = ['image/png', isPhoto ? null : await canvas.encode('png')];
  for (let quality = JPEG_QUALITY; !data || data.length > DOCUMENT_LIMITS.imageBytes; quality -= 20)
    [mediaType, data] = ['image/jpeg', await canvas.encode('jpeg', quality)];
  return { image: { mediaType, data: data.toString('base64') }, width, height, ...size };
}

export async function showImage(name: string, bytes: Buffer): Promise<ToolResult> {
  const { image, width, height } = await fitImage(name, bytes);
  const scaled = Math.max(width, height) > DOCUMENT_LIMITS.imageSide ? ', scaled down here' : '';
  return { text: `${name} is an image of ${width}×${height} pixels${scaled}.`, images: [image] };
}

export const imageReader: Reader = {
  read: showImage,
  preview: async (name, bytes) => ({ kind: 'image', ...(await fitImage(name, bytes)).image }),
};
