import { join } from 'node:path';

// Every chunk is bundled into out/main.
export const MAIN_FOLDER = import.meta.dirname;
export const PRELOAD_SCRIPT = join(MAIN_FOLDER, '../preload/index.cjs');
export const PAGE_FOLDER = join(MAIN_FOLDER, '../renderer');
