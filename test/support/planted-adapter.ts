// The tests' own ACP agent, installed in a planted home folder as if it were Codex's adapter. Both test runners load it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRESETS } from '#shared/runtimes.ts';

/** It thinks with the model at `url`, once it has been signed in to with the code 1234. */
export function plantAdapter(person: string, url: string): void {
  const { package: name, version, launch, folder } = PRESETS.codex;
  const root = join(person, '.cache/troupe/runtimes', `codex-${version}`, 'node_modules', name);
  for (const each of [root, join(person, folder)]) mkdirSync(each, { recursive: true });
  writeFileSync(join(root, 'package.json'), JSON.stringify({ bin: { [launch.command]: 'main.js' } }));
  writeFileSync(
    join(root, 'main.js'),
    `const fs = require('node:fs');
    const login = ${JSON.stringify(join(person, folder, 'auth.json'))};
    if (process.argv.includes('login')) {
      console.log('In ' + process.cwd() + '. Paste the code:');
      process.stdin.once('data', (code) => {
        if (String(code).trim() !== '1234') return console.log('Wrong code.'), process.exit(2);
        fs.writeFileSync(login, 'PLANTED-LOGIN');
        process.exit();
      });
    } else {
      process.env.MODEL_URL = ${JSON.stringify(url)};
      process.env.MODEL_KEY = 'key-of-' + process.env.TROUPE_PROFILE;
      process.env.TRAITS = fs.existsSync(login) ? '' : 'signed-out';
      import(${JSON.stringify(join(import.meta.dirname, 'acp-agent.ts'))});
    }`,
  );
}
