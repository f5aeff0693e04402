// The files that are not plain text, and that Troupe can still read, make or show.
import { MEGABYTE } from './workspace.ts';

export const DOCUMENT_LIMITS = {
  fileBytes: 100 * MEGABYTE,
  unpackedBytes: 250 * MEGABYTE,
  /** For one file. */
  seconds: 60,
  pixels: 120_000_000,
  /** Every provider takes an image that is within both of these. */
  imageSide: 2000,
  imageBytes: 3 * MEGABYTE,
};

/** `old` are the binary formats of Word and PowerPoint, which are only named. */
const EXTENSIONS = {
  pdf: ['pdf'],
  prose: ['docx', 'docm', 'dotx', 'odt', 'pptx', 'pptm', 'odp'],
  sheets: ['xlsx', 'xlsm', 'xls', 'ods'],
  notebook: ['ipynb'],
  image: ['png', 'jpg', 'jpeg', 'gif', 'webp', 'avif', 'bmp', 'heic', 'heif'],
  old: ['doc', 'ppt'],
};

export type DocumentKind = keyof typeof EXTENSIONS;

/** In lower case, without its dot. */
export const extensionOf = (path: string): string => /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '';

export const documentKindOf = (path: string): DocumentKind | undefined =>
  (Object.keys(EXTENSIONS) as DocumentKind[]).find((kind) => EXTENSIONS[kind].includes(extensionOf(path)));

export const SEARCHED_EXTENSIONS = (['pdf', 'prose', 'sheets', 'notebook'] as const).flatMap(
  (kind) => EXTENSIONS[kind],
);

/** Left out are the types that hold macros or scripts, and CSV, whose cells a spreadsheet takes for formulas. */
const INERT_EXTENSIONS = new Set(['pdf', 'docx', 'xlsx', 'pptx', 'txt', 'md', ...EXTENSIONS.image]);

/** Whether a file may be handed to the program that the system has for its type. */
export const isSafeToOpen = (path: string): boolean => INERT_EXTENSIONS.has(extensionOf(path));

/** Which part of a file to read. `offset` and `limit` count lines, a sheet's rows or a PDF's pages. */
export interface Part {
  offset?: number;
  limit?: number;
  sheet?: string;
  /** A PDF's page, or the name of a picture in a document. */
  image?: string;
}

export const CELL_SYNTAX =
  'A cell is a string (always text), number, boolean, null, {"date":"2025-01-31"}, {"formula":"SUM(A1:A9)"} or {"number":0.5,"format":"0%"}.';
