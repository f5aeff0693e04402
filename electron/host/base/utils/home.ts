import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const resolveHome = (): string => resolve(process.env.TROUPE_HOME || join(homedir(), '.troupe'));
