// The MCP project's own reference server, run by this process's runtime.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

export const everything = {
  command: process.execPath,
  args: [require.resolve('@modelcontextprotocol/server-everything/dist/index.js')],
  env: { ELECTRON_RUN_AS_NODE: '1' },
};
