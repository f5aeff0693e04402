import { openApp } from './open-app.js';

process.exitCode = await openApp(process.argv.slice(2));
