import { homedir } from 'node:os';
import { join } from 'node:path';

/**
 * Where V8 keeps Troupe's compiled code, so that a process need not compile it at each start. Node checks an entry
 * against its source, and does without a folder that it cannot write.
 */
export const CODE_CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'troupe', 'code');
