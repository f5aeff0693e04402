import type { ElectronApplication } from '@playwright/test';

/** Answers the system's file dialogs with that file. */
export const pickAlways = (app: ElectronApplication, file: string) =>
  app.evaluate(({ dialog }, filePath) => {
    Reflect.set(dialog, 'showSaveDialog', () => Promise.resolve({ filePath }));
    Reflect.set(dialog, 'showOpenDialog', () => Promise.resolve({ filePaths: [filePath] }));
  }, file);
