// The commands here are only classified, never run.
import { expect, test } from 'vitest';
import { classify, type Subject, weighLosses } from '#host/runs/approvals/classify/index.ts';
import type { Finding } from '#host/runs/approvals/classify/scope.ts';
import type { LossReason } from '#host/workspaces/changes/restorable.ts';
import { EVERYDAY } from './commands.ts';

const WORKSPACE = '/home/me/site';
const PRESENT = ['.git/config', '.git/index.lock', 'a.txt', 'backup/film.mov', 'src/a.ts', 'photos/1.jpg'];

type Lost = Record<string, LossReason>;

const REPOSITORY: Lost = { '.git': 'repository', node_modules: 'cache' };
const CROWDED: Lost = {
  ...REPOSITORY,
  'film.mov': 'too_large',
  'build/media/intro.mp4': 'too_large',
  photos: 'too_many',
};

async function findingsOf(subject: Subject | string, lost: Lost): Promise<Finding[]> {
  const boundaries = {
    workspace: WORKSPACE,
    home: '/home/me',
    temp: ['/tmp'],
    troupe: null,
    shared: null,
    followLinks: (path: string) => path,
  };
  const judgement = classify(
    { boundaries, cwd: WORKSPACE, variables: {} },
    typeof subject === 'string' ? { kind: 'command', command: subject } : subject,
  );
  const files = [...PRESENT, ...Object.keys(lost)].map((path) => `${WORKSPACE}/${path}`);
  const { findings } = await weighLosses(
    {
      workspace: WORKSPACE,
      unrestorable: Object.entries(lost).map(([path, reason]) => ({ path, reason, ignored: false })),
      kindAt: async (path) =>
        files.some((it) => it.startsWith(`${path}/`)) ? 'folder' : files.includes(path) ? 'file' : null,
    },
    judgement,
  );
  return findings;
}

const lossesOf = async (subject: Subject | string, lost = CROWDED) => [
  ...new Set(
    (await findingsOf(subject, lost))
      .filter(({ risk }) => risk === 'irreversible')
      .map(({ path }) => path?.replace(`${WORKSPACE}/`, '')),
  ),
];

test('no everyday command loses anything in a repository that also holds a large file', async () => {
  const lost: Lost = { ...REPOSITORY, 'media/film.mov': 'too_large' };
  const losses = await Promise.all(EVERYDAY.map((command) => lossesOf(command, lost)));
  expect(EVERYDAY.filter((_, at) => losses[at]!.length > 0)).toEqual([]);
});

test.each([
  ['rm film.mov', 'film.mov'],
  ['rm *', 'film.mov'],
  ['rm -f f?lm.{mov,avi}', 'film.mov'],
  ['for f in *.mov; do rm "$f"; done', 'film.mov'],
  [': > film.mov', 'film.mov'],
  ['truncate -s 0 film.mov', 'film.mov'],
  ['echo x | tee film.mov', 'film.mov'],
  ['dd if=/dev/zero of=film.mov count=1', 'film.mov'],
  ['curl -O https://example.com/film.mov', 'film.mov'],
  ['sed -i s/a/b/ film.mov', 'film.mov'],
  ['gzip film.mov', 'film.mov'],
  ['cp a.txt film.mov', 'film.mov'],
  ['cp backup/* .', 'film.mov'],
  ['cp -r backup/. .', 'film.mov'],
  ['rsync -a backup/ .', 'film.mov'],
  ['ln -sf a.txt film.mov', 'film.mov'],
  ['mv film.mov /tmp', 'film.mov'],
  ['git checkout -- film.mov', 'film.mov'],
  ['git rm -f film.mov', 'film.mov'],
  ['git clean -fX build', 'build/media/intro.mp4'],
  ['rm -rf build', 'build/media/intro.mp4'],
  ['cd build && rm */*.mp4', 'build/media/intro.mp4'],
  ['mv build /tmp/old', 'build/media/intro.mp4'],
  ["find build -name '*.mp4' -delete", 'build/media/intro.mp4'],
  ["find build -name '*.mp4' | xargs rm", 'build/media/intro.mp4'],
  ['rm photos/1.jpg', 'photos/1.jpg'],
  ['rm photos/*.jpg', 'photos/*.jpg'],
  ["find . -name '*.jpg' -delete", 'photos'],
  ['echo > .git/config', '.git/config'],
  ['rm .git/refs/heads/*', '.git/refs/heads/*'],
  ['mv .git /tmp', '.git'],
  ['rm -rf .git', '.git'],
])('%s loses %s', async (command, path) => {
  expect(await lossesOf(command)).toEqual([path]);
});

test.each([
  'rm a.txt *.log',
  'rm -rf dist node_modules',
  'echo x >> film.mov',
  'echo x | tee -a film.mov',
  'chmod 600 film.mov',
  'cp film.mov copy.mov',
  'cp -n a.txt film.mov',
  'cp src/* .',
  'cp -r src/. .',
  'gzip -k film.mov',
  'echo x > photos/new.txt',
  'cp a.txt photos',
  'echo x > .git/hooks/pre-commit',
  'git clean -nfX',
  `ssh staging rm ${WORKSPACE}/film.mov`,
])('%s loses nothing', async (command) => {
  expect(await lossesOf(command)).toEqual([]);
});

test.each<[string, string[]]>([
  ['os.remove("film.mov")', ['film.mov']],
  ['Path("film.mov").unlink()', ['film.mov']],
  ['Path("film.mov").write_text("")', ['film.mov']],
  ['open("film.mov", "wb")', ['film.mov']],
  ['os.replace("a.txt", "film.mov")', ['film.mov']],
  ['fs.writeFileSync("film.mov", "")', ['film.mov']],
  ['for name in os.listdir():\n    os.remove(name)', ['film.mov']],
  ['open("film.mov", "ab")', []],
  ['os.unlink("a.txt")', []],
  ['for name in names:\n    open(name, "w")', []],
])('the program %j loses %j', async (code, paths) => {
  expect(await lossesOf({ kind: 'code', code }, { ...REPOSITORY, 'film.mov': 'too_large' })).toEqual(paths);
});

test('where nothing is recorded, a new file may be written, and an old one neither replaced nor removed', async () => {
  const write = (path: string): Subject => ({ kind: 'file', tool: 'write_file', access: 'write', path });
  const subjects = [write('new.txt'), 'cp a.txt src', write('a.txt'), 'rm src/a.ts', 'rm *'];
  expect(await Promise.all(subjects.map((it) => lossesOf(it, { '': 'too_many' })))).toEqual([
    [],
    [],
    ['a.txt'],
    ['src/a.ts'],
    ['*'],
  ]);
});

test.each<[string, boolean]>([
  ['rm -rf src', true],
  ['rm -rf src/*', true],
  ['git checkout .', true],
  ['git clean -fd', true],
  ['rm -rf .', false],
  ['rm -rf src ../other', false],
  ['rm -rf /tmp/other', false],
  ['rm -rf "$SOMEWHERE"', false],
  ['rm -rf "./$SOMEWHERE"', false],
  [`ssh staging rm -rf ${WORKSPACE}/src`, false],
  ['rsync -a --delete src/ staging:site', false],
  ['git reset --hard HEAD~3', false],
  ['git branch -D feature', false],
  ['git push -f', false],
  ['sudo ls', false],
])('that undo makes good %s is %s', async (command, restorable) => {
  const findings = await findingsOf(command, REPOSITORY);
  expect([...new Set(findings.map((it) => it.restorable))]).toEqual([restorable]);
});
