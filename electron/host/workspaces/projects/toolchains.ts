// The usual commands of a folder's package managers and build tools, told by its lock files and scripts.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { parseState } from '#host/base/files/text-file.ts';
import { textOf } from '#host/workspaces/git/settings.ts';

export interface Commands {
  setup?: string;
  checks: string[];
  dev?: string;
}

interface Files {
  has(...names: string[]): boolean;
  /** Here, or in a folder above that is still in the repository, where a monorepo keeps its one lock file. */
  hasAbove(...names: string[]): boolean;
  text(name: string): string;
  /** The texts of that file here and above. */
  textsAbove(name: string): string;
}

type Toolchain = (files: Files) => Commands | undefined;

const when = (condition: boolean, command: string): string[] => (condition ? [command] : []);

const manifest = z.object({
  scripts: z.record(z.string(), z.unknown()).catch({}),
  packageManager: z.string().catch(''),
});

/** Trimming takes off a byte order mark, as npm does. */
const manifestIn = (text: string): z.output<typeof manifest> =>
  parseState(text.trimStart(), manifest) ?? manifest.parse({});

const UNLOCKED = 'npm install --no-package-lock';

/** Each installs exactly what is locked, and so changes no file that would be merged. */
function nodeManager(files: Files, named: string): [manager: string, install: string] {
  const found = [
    files.hasAbove('pnpm-lock.yaml') && ['pnpm', 'pnpm install --frozen-lockfile'],
    files.hasAbove('bun.lock', 'bun.lockb') && ['bun', 'bun install --frozen-lockfile'],
    files.hasAbove('yarn.lock') && [
      'yarn',
      `yarn install ${files.textsAbove('yarn.lock').includes('__metadata:') ? '--immutable' : '--frozen-lockfile'}`,
    ],
    files.hasAbove('package-lock.json', 'npm-shrinkwrap.json') && ['npm', 'npm ci'],
  ].filter((it): it is [string, string] => it !== false);
  return found.find(([manager]) => named.startsWith(`${manager}@`)) ?? found[0] ?? ['npm', UNLOCKED];
}

const node: Toolchain = (files) => {
  if (!files.has('package.json')) return undefined;
  const { scripts, packageManager } = manifestIn(files.text('package.json'));
  const [manager, install] = nodeManager(files, packageManager);
  const isScript = (name: string): boolean =>
    typeof scripts[name] === 'string' && !/no test specified|--watch(All)?(\s|$)|--fix\b/.test(scripts[name]);
  const first = (...names: string[]): string[] => names.filter(isScript).slice(0, 1);
  // `bun test` is Bun's own runner, and not the script.
  const run = (name: string): string =>
    name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`;
  const linting = isScript('check') ? ['check'] : [...first('lint'), ...first('typecheck', 'type-check')];
  const testing = first('test:ci', 'test', 'test:unit', 'build');
  const hasPackages = /"(dependencies|devDependencies|workspaces)"/.test(files.textsAbove('package.json'));
  const dev = ['dev', 'start', 'serve'].find((name) => name in scripts);
  return {
    setup: hasPackages || install !== UNLOCKED ? install : undefined,
    checks: [...linting, ...testing].map(run),
    dev: dev && run(dev),
  };
};

const REQUIREMENTS = ['requirements.txt', 'requirements-dev.txt', 'dev-requirements.txt'];

function pythonManager(files: Files): [install: string, prefix: string] {
  if (files.hasAbove('uv.lock')) return ['uv sync --frozen', 'uv run '];
  if (files.has('poetry.lock')) return ['poetry install', 'poetry run '];
  if (files.has('pdm.lock')) return ['pdm sync', 'pdm run '];
  if (files.has('Pipfile.lock')) return ['pipenv sync --dev', 'pipenv run '];
  const lists = REQUIREMENTS.filter((name) => files.has(name)).map((name) => `-r ${name}`);
  const extra = /^\[project\.optional-dependencies][^]*?^(dev|tests?) *=/m.exec(files.text('pyproject.toml'));
  const wanted = lists.join(' ') || (extra ? `-e '.[${extra[1]}]'` : '-e .');
  const [python, bin] =
    process.platform === 'win32' ? ['python', '.venv/Scripts/'] : ['python3', '.venv/bin/'];
  return [`${python} -m venv .venv && ${bin}pip install ${wanted}`, bin];
}

const python: Toolchain = (files) => {
  const manifests = ['pyproject.toml', 'setup.py', 'Pipfile', ...REQUIREMENTS];
  if (!files.has(...manifests)) return undefined;
  const [setup, prefix] = pythonManager(files);
  const uses = (tool: string): boolean => manifests.some((name) => files.text(name).includes(tool));
  const isDjango = files.has('manage.py');
  const tests = [
    ...when(uses('pytest'), 'pytest'),
    ...when(isDjango, 'python manage.py test'),
    ...when(files.has('tests'), 'python -m unittest discover -s tests'),
  ];
  return {
    setup,
    checks: [...when(uses('ruff'), 'ruff check'), ...tests.slice(0, 1)].map((it) => prefix + it),
    dev: isDjango ? `${prefix}python manage.py runserver $PORT` : undefined,
  };
};

const cargo: Toolchain = (files) =>
  files.has('Cargo.toml')
    ? { setup: files.hasAbove('Cargo.lock') ? 'cargo fetch --locked' : undefined, checks: ['cargo test'] }
    : undefined;

const go: Toolchain = (files) =>
  files.has('go.mod') ? { setup: 'go mod download', checks: ['go vet ./...', 'go test ./...'] } : undefined;

const bundler: Toolchain = (files) => {
  if (!files.has('Gemfile')) return undefined;
  const isRails = files.has('bin/rails');
  const tests = [
    ...when(files.has('.rspec', 'spec'), 'bundle exec rspec'),
    ...when(isRails, 'bin/rails test'),
    ...when(files.has('Rakefile'), 'bundle exec rake test'),
  ];
  return {
    setup: 'bundle install',
    checks: tests.slice(0, 1),
    dev: isRails ? 'bin/rails server' : undefined,
  };
};

const composer: Toolchain = (files) => {
  if (!files.has('composer.json')) return undefined;
  const tests = [
    ...when('test' in manifestIn(files.text('composer.json')).scripts, 'composer test'),
    ...when(files.has('phpunit.xml', 'phpunit.xml.dist'), 'vendor/bin/phpunit'),
  ];
  return {
    setup: 'composer install --no-interaction',
    checks: tests.slice(0, 1),
    dev: files.has('artisan') ? 'php artisan serve --port=$PORT' : undefined,
  };
};

const mix: Toolchain = (files) =>
  files.has('mix.exs') ? { setup: 'mix deps.get', checks: ['mix test'] } : undefined;

const java: Toolchain = (files) => {
  if (files.has('gradlew')) return { checks: ['./gradlew test'] };
  return files.has('pom.xml') ? { checks: [`${files.has('mvnw') ? './mvnw' : 'mvn'} -B test`] } : undefined;
};

/** Never `make install`, which mostly installs the project itself, into the system. */
function make(files: Files): Commands {
  const makefile = files.text('Makefile');
  const first = (...names: string[]): string[] =>
    names
      .filter((name) => new RegExp(`^${name} *:(?!=)`, 'm').test(makefile))
      .slice(0, 1)
      .map((name) => `make ${name}`);
  const tests = first('test', 'check');
  return {
    setup: first('setup', 'deps', 'bootstrap')[0],
    checks: tests.length > 0 ? [...first('lint'), ...tests] : [],
    dev: first('dev', 'serve')[0],
  };
}

const TOOLCHAINS = [node, python, cargo, go, bundler, composer, mix, java];

export const together = (all: Commands[]): Commands => ({
  setup: all.flatMap(({ setup }) => setup ?? []).join(' && ') || undefined,
  checks: all.flatMap(({ checks }) => checks),
  dev: all.find(({ dev }) => dev)?.dev,
});

/** `above` lists the folders between this one and the root of its repository. A Makefile's targets come first. */
export function commandsFor(folder: string, above: string[] = []): Commands {
  const isIn = (place: string, names: string[]): boolean =>
    names.some((name) => existsSync(join(place, name)));
  const files: Files = {
    has: (...names) => isIn(folder, names),
    hasAbove: (...names) => [folder, ...above].some((place) => isIn(place, names)),
    text: (name) => textOf(join(folder, name)),
    textsAbove: (name) => [folder, ...above].map((place) => textOf(join(place, name))).join('\n'),
  };
  const [own, usual] = [make(files), together(TOOLCHAINS.flatMap((toolchain) => toolchain(files) ?? []))];
  return {
    setup: own.setup ?? usual.setup,
    checks: own.checks.length > 0 ? own.checks : usual.checks,
    dev: own.dev ?? usual.dev,
  };
}
