// The sheets that a workbook is made from.
import { z } from 'zod';

const format = z.string().min(1).optional();

const cell = z.union([
  z.string().max(32_767),
  z.number(),
  z.boolean(),
  z.null(),
  z.strictObject({ number: z.number(), format }),
  z.strictObject({ date: z.union([z.iso.date(), z.iso.datetime({ local: true })]), format }),
  z.strictObject({ formula: z.string().min(1), format }),
]);

export const sheetsToWrite = z.array(z.object({ name: z.string(), rows: z.array(z.array(cell)) })).min(1);

export type SheetsToWrite = z.output<typeof sheetsToWrite>;

export type CellToWrite = z.output<typeof cell>;

/** A sheet has no time zones, so its times are held as if they were in UTC. */
export const dateOf = (date: string): Date => new Date(date.includes('T') ? date.replace(/Z?$/, 'Z') : date);
