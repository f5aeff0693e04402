import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';
import type { z } from 'zod';
import { decodeText } from '#files/text.ts';
import { writeWholeSync } from '#files/write.ts';

interface Saved<Value> {
  read(): Value | undefined;
  write(value: Value): void;
}

/** A JSON file of the app's own. One that is missing or damaged reads as nothing: it holds only conveniences. */
export function savedFile<Value>(name: string, schema: z.ZodType<Value>): Saved<Value> {
  const path = join(app.getPath('userData'), name);
  return {
    read() {
      try {
        return schema.parse(JSON.parse(decodeText(readFileSync(path)).text));
      } catch {
        return undefined;
      }
    },
    write: (value) => writeWholeSync(path, `${JSON.stringify(value, null, 2)}\n`),
  };
}
