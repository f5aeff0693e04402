import type { Language } from '#shared/desktop.ts';
import type { Part } from '#shared/documents.ts';
import type { ToolResult } from '#shared/session.ts';
import type { Preview } from '#shared/workspace.ts';

/** One family of formats. */
export interface Reader {
  /** One page of it, for a model. */
  read(name: string, bytes: Buffer, part: Part): Promise<ToolResult>;
  /** All of its text. A place is what `read` takes to show that line. */
  lines?(name: string, bytes: Buffer): AsyncIterable<[place: string, text: string]>;
  /** `language` is for the labels that it adds. */
  preview?(name: string, bytes: Buffer, language: Language): Promise<Preview>;
}

/** How much text one `read` gives. */
export const PAGE_CHARACTERS = 40_000;
