#!/usr/bin/env node
// Takes the command line that electron-builder gives fpm, and makes the .deb with dpkg-deb.
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** @type {Map<string, string[]>} */
const options = new Map();
/** @type {string[]} Each is SOURCE=DESTINATION. */
const contents = [];
const words = process.argv.slice(2).filter((word) => word !== '--force');
for (let word; (word = words.shift()) !== undefined;) {
  if (word.startsWith('-')) options.set(word, [...(options.get(word) ?? []), words.shift() ?? '']);
  else contents.push(word);
}
/** @type {(name: string) => string} */
const option = (name) => options.get(name)?.join(', ') ?? '';

const stage = mkdtempSync(join(tmpdir(), 'troupe-deb-'));
try {
  for (const entry of contents) {
    const split = entry.lastIndexOf('=');
    cpSync(entry.slice(0, split), join(stage, entry.slice(split + 1)), {
      recursive: true,
      verbatimSymlinks: true,
    });
  }
  execFileSync('chmod', ['-R', 'u+w,go-w,a+rX', stage]);

  const control = {
    Package: option('--name'),
    Version: [option('--version'), option('--iteration')].filter(Boolean).join('-'),
    Architecture: option('--architecture'),
    Maintainer: option('--maintainer'),
    'Installed-Size': Number.parseInt(execFileSync('du', ['-sk', stage], { encoding: 'utf8' })),
    Depends: option('-d'),
    Recommends: option('--deb-recommends'),
    Section: option('--category'),
    Priority: option('--deb-priority'),
    Description: option('--description'),
  };
  const debian = join(stage, 'DEBIAN');
  mkdirSync(debian);
  writeFileSync(
    join(debian, 'control'),
    Object.entries(control)
      .map(([field, value]) => `${field}: ${value}\n`)
      .join(''),
  );
  copyFileSync(option('--after-install'), join(debian, 'postinst'));
  copyFileSync(option('--after-remove'), join(debian, 'postrm'));
  for (const name of ['.', 'postinst', 'postrm']) chmodSync(join(debian, name), 0o755);

  const compression = { gz: 'gzip', zst: 'zstd' }[option('--deb-compression')] ?? 'xz';
  execFileSync('dpkg-deb', ['--root-owner-group', `-Z${compression}`, '--build', stage, option('--package')]);
} finally {
  rmSync(stage, { recursive: true, force: true });
}
