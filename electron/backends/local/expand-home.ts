import { homedir } from 'node:os';

/** A path on this machine with its leading `~` filled in. */
export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir());
