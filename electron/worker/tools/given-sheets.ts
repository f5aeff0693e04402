import { z } from 'zod';
import { CELL_SYNTAX } from '#shared/documents.ts';
import { type SheetsToWrite, sheetsToWrite } from '#shared/sheets.ts';
import type { Args } from './tool.ts';

/** They come as the tool's own parameter or, from write_file, as JSON. */
export function sheetsIn({ sheets, content = '' }: Args<'write_document'>): SheetsToWrite {
  try {
    return sheetsToWrite.parse(sheets ?? JSON.parse(content));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const where = issue?.path.length ? ` This is wrong at ${z.core.toDotPath(issue.path)}.` : '';
    throw new Error(
      `Nothing was written. An .xlsx is made from sheets, as JSON: [{"name":"Sheet1","rows":[["Item","Cost"],["Tea",3.5]]}]. ${CELL_SYNTAX}${where}`,
      { cause: error },
    );
  }
}
