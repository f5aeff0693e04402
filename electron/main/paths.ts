import { join } from 'node:path';

// This module is bundled into out/main/index.js.
export const MAIN_FOLDER = import.meta.dirname;
export const PRELOAD_SCRIPT = join(MAIN_FOLDER, '../preload/index.cjs');
export const PAGE_FOLDER = join(MAIN_FOLDER, '../renderer');
