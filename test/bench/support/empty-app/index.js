// The floor of the launch row: one window of the same size, with nothing in it.
import { app, BrowserWindow } from 'electron';

const page = '<script>requestAnimationFrame(() => setTimeout(() => performance.mark("usable")))</script>';

void app
  .whenReady()
  .then(() => new BrowserWindow({ width: 1280, height: 820 }).loadURL(`data:text/html,${page}`));
