import { homedir } from 'node:os';
import { join } from 'node:path';

/** The OS user's own, which every program shares. */
export const userCache = (): string => process.env.XDG_CACHE_HOME || join(homedir(), '.cache');

/**
 * Where V8 keeps Troupe's compiled code, so that a process need not compile it at each start. Node checks an entry
 * against its source, and does without a folder that it cannot write.
 */
export const CODE_CACHE = join(userCache(), 'troupe', 'code');
