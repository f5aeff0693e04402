// Troupe's executable as `node`, so that an adapter runs whichever Node the computer has, if it has any.
import { hash } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeWholeSync } from '#files/write.ts';
import type { Launch } from '#shared/runtimes.ts';
import { quote } from '#shared/text.ts';
import { adaptersFolder } from './locate.ts';

/** The variable would turn any Electron app that the agent starts into Node. Its own children come back through `node`. */
const PRELOAD = `delete process.env.ELECTRON_RUN_AS_NODE;
process.execPath = require('node:path').join(__dirname, 'node');
`;

/** A folder for the PATH, which holds only `node`. */
export function ownNodeFolder(): string {
  const folder = join(adaptersFolder(), 'node', hash('sha256', process.execPath).slice(0, 12));
  const node = join(folder, 'node');
  if (existsSync(node)) return folder;
  mkdirSync(folder, { recursive: true });
  writeWholeSync(join(folder, 'preload.cjs'), PRELOAD);
  writeWholeSync(`${node}.cmd`, `@set ELECTRON_RUN_AS_NODE=1\r\n@"${process.execPath}" %*\r\n`);
  const script = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${quote(process.execPath)} --require "\${0%/*}/preload.cjs" "$@"\n`;
  writeWholeSync(node, script, { mode: 0o755 });
  return folder;
}

/** Without it, Node trusts no certificate that an office has added to the system. */
const SYSTEM_CERTIFICATES = { NODE_USE_SYSTEM_CA: '1' };

/** How to run a file: a script on Troupe's own Node, and anything else as it is. */
export function launchOfFile(path: string): Launch {
  if (!/\.[cm]?js$/.test(path)) return { command: path, args: [], env: {} };
  return process.platform === 'win32'
    ? { command: process.execPath, args: [path], env: { ...SYSTEM_CERTIFICATES, ELECTRON_RUN_AS_NODE: '1' } }
    : { command: join(ownNodeFolder(), 'node'), args: [path], env: SYSTEM_CERTIFICATES };
}
