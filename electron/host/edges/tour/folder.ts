import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** For all that one tour writes. */
export const newTourFolder = (): string => realpathSync(mkdtempSync(join(tmpdir(), 'troupe-tour-')));
