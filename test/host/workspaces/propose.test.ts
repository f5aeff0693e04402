import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { proposeProject } from '#host/workspaces/projects/propose.ts';
import { commandsFor } from '#host/workspaces/projects/toolchains.ts';
import { temporaryFolder } from '#test/support/cli.ts';
import { folderWith, repositoryWith } from '#test/support/folders.ts';
import { plantPerson } from '#test/support/sandbox.ts';

const propose = (path: string) => proposeProject(join(temporaryFolder(), 'home'), path);
const manifest = (scripts: object, more = {}) =>
  JSON.stringify({ scripts, dependencies: { a: '1' }, ...more });
const node = { 'package.json': manifest({ test: 'vitest', dev: 'vite' }) };
const pytest = { 'pyproject.toml': '[dependency-groups]\ndev = ["pytest", "ruff"]' };

test.for<[string, Record<string, string>, string | undefined, string[], string?]>([
  ['npm', { ...node, 'package-lock.json': '' }, 'npm ci', ['npm test'], 'npm run dev'],
  [
    'a manifest with a byte order mark',
    { 'package.json': `\uFEFF${node['package.json']}`, 'package-lock.json': '' },
    'npm ci',
    ['npm test'],
    'npm run dev',
  ],
  ['npm with no lock file', node, 'npm install --no-package-lock', ['npm test'], 'npm run dev'],
  [
    'pnpm',
    { ...node, 'pnpm-lock.yaml': '' },
    'pnpm install --frozen-lockfile',
    ['pnpm test'],
    'pnpm run dev',
  ],
  ['yarn 1', { ...node, 'yarn.lock': '' }, 'yarn install --frozen-lockfile', ['yarn test'], 'yarn run dev'],
  [
    'yarn 4',
    { ...node, 'yarn.lock': '__metadata:' },
    'yarn install --immutable',
    ['yarn test'],
    'yarn run dev',
  ],
  ['bun', { ...node, 'bun.lock': '' }, 'bun install --frozen-lockfile', ['bun run test'], 'bun run dev'],
  [
    'two lock files, of which the manifest names one',
    { 'package.json': manifest({}, { packageManager: 'npm@11' }), 'yarn.lock': '', 'package-lock.json': '' },
    'npm ci',
    [],
  ],
  [
    'scripts that never end, rewrite files or test nothing',
    {
      'package.json': JSON.stringify({
        scripts: { test: 'jest --watch', lint: 'eslint --fix', build: 'tsc' },
      }),
    },
    undefined,
    ['npm run build'],
  ],
  ['a manifest that is broken', { 'package.json': '{', 'package-lock.json': '' }, 'npm ci', []],
  ['uv', { ...pytest, 'uv.lock': '' }, 'uv sync --frozen', ['uv run ruff check', 'uv run pytest']],
  ['poetry', { 'pyproject.toml': 'pytest', 'poetry.lock': '' }, 'poetry install', ['poetry run pytest']],
  [
    'pip and Django',
    { 'requirements.txt': 'django', 'manage.py': '' },
    'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt',
    ['.venv/bin/python manage.py test'],
    '.venv/bin/python manage.py runserver $PORT',
  ],
  ['cargo', { 'Cargo.toml': '', 'Cargo.lock': '' }, 'cargo fetch --locked', ['cargo test']],
  ['go', { 'go.mod': '' }, 'go mod download', ['go vet ./...', 'go test ./...']],
  ['bundler', { Gemfile: '', '.rspec': '' }, 'bundle install', ['bundle exec rspec']],
  [
    'composer',
    { 'composer.json': '{}', 'phpunit.xml': '' },
    'composer install --no-interaction',
    ['vendor/bin/phpunit'],
  ],
  [
    'make beside go',
    { 'go.mod': '', Makefile: 'install:\nlint:\ntest: lint\n' },
    'go mod download',
    ['make lint', 'make test'],
  ],
])('the commands for %s', ([, files, setup, checks, dev]) => {
  expect(commandsFor(folderWith(files))).toEqual({ setup, checks, dev });
});

test('a package of a monorepo uses the lock file at its root', async () => {
  const { path } = repositoryWith({ 'pnpm-lock.yaml': '', 'apps/web/package.json': node['package.json'] });
  expect(await propose(join(path, 'apps/web'))).toMatchObject({
    name: 'web',
    repository: path,
    setup: 'pnpm install --frozen-lockfile',
  });
});

test('a folder that only holds its parts gets the commands of each', async () => {
  const { path } = repositoryWith({
    'api/go.mod': '',
    'web/package.json': node['package.json'],
    'web/package-lock.json': '',
  });
  expect(await propose(path)).toMatchObject({
    setup: '(cd api && go mod download) && (cd web && npm ci)',
    checks: ['cd api && go vet ./...', 'cd api && go test ./...', 'cd web && npm test'],
  });
});

test('ignored .env files are suggested, unless .worktreeinclude has them', async () => {
  const { path } = repositoryWith({
    '.gitignore': '.env*\n!.env.example\nnode_modules/\n',
    '.worktreeinclude': '.env.local\n',
    '.env.example': '',
    'api/main.go': '',
  });
  folderWith({ '.env': '', '.env.local': '', 'api/.env': '', 'node_modules/a/.env': '' }, path);
  expect(await propose(path)).toMatchObject({ copy: ['.env', 'api/.env'], hasIncludeFile: true });
});

test('a folder that its repository has not committed is a plain one', async () => {
  const { path } = repositoryWith({ a: '' });
  mkdirSync(join(path, 'notes'));
  expect(await propose(join(path, 'notes'))).toMatchObject({ repository: null, setup: null });
});

test('the home folder, credentials, a file and a relative path are no projects', async () => {
  const person = plantPerson();
  await expect(propose('~')).rejects.toThrow('holds all of your files');
  await expect(propose('~/.ssh')).rejects.toThrow('holds credentials');
  await expect(propose(join(person, 'Documents/thesis.txt'))).rejects.toThrow('is not a folder');
  await expect(propose('Documents')).rejects.toThrow('not an absolute path');
});
