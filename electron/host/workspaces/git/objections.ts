// What a worktree may hold that its merge would lose, or must not bring.
import type { Spelling } from '#host/agents/masking/spellings.ts';
import type { TaskRow } from '#host/state/board/tasks.ts';
import type { Phrase } from '#shared/refusal.ts';
import { LIMITS } from '#shared/workspace.ts';
import { filesBetween, sizesIn, SUBMODULE, type Work, workOf } from './diff.ts';
import { type Git, gitAt, nestedIn, settingThatRuns } from './git.ts';
import { lentFolder } from './loan.ts';
import { untrackedIn } from './stage.ts';
import { declaredIn } from './submodules.ts';
import { inGroups, readNote, type Tree } from './tree.ts';
import { branchOf, checkoutOf, GIT_FOLDERS, isInSandbox, type Repository } from './worktree.ts';

/** A folder whose work no commit of the worktree can hold. */
interface Stranded {
  path: string;
  isSubmodule: boolean;
}

/** Whether a checked-out submodule has changes, or commits that came from nowhere else. */
async function holdsWork({ machine, state }: Tree, folder: string): Promise<boolean> {
  const place = ['-C', folder, '--git-dir=.git', '--work-tree=.', '--no-optional-locks'];
  const inner = { machine, state, folder, place, git: gitAt(machine, place) };
  const { ask } = inner.git;
  const gitFolders = (await ask('rev-parse', ...GIT_FOLDERS))?.split('\n');
  if (!gitFolders) return true;
  // No sandbox can write there. Anywhere else, looking could start a program of the agent's.
  const isTrusted = gitFolders.every((it) => it.startsWith(`${state}/modules/`));
  if (!isTrusted && (await settingThatRuns(inner.git))) return true;
  const [changed, untracked, commits] = await Promise.all([
    ask('status', '--porcelain', '--untracked-files=no', '--ignore-submodules=all'),
    untrackedIn(inner.git),
    ask('rev-list', '-1', 'HEAD', '--branches', '--not', '--remotes', '--tags', '--glob=refs/troupe'),
  ]);
  return (
    changed !== '' || commits !== '' || untracked.files.length > 0 || (await strandedIn(inner)).length > 0
  );
}

export async function strandedIn(tree: Tree): Promise<Stranded[]> {
  const { git, machine, folder } = tree;
  const [nested, { repositories }] = await Promise.all([nestedIn(git), untrackedIn(git)]);
  const found = repositories.map((path) => ({ path, isSubmodule: false }));
  const declared = nested.length > 0 ? await declaredIn(git, ['--file', '.gitmodules']) : undefined;
  for (const path of nested) {
    const names = await machine.namesIn(`${folder}/${path}`);
    const isSubmodule = declared?.has(path) ?? false;
    const isStranded = names.includes('.git')
      ? !isSubmodule || (await holdsWork(tree, `${folder}/${path}`))
      : isSubmodule && names.length > 0;
    if (isStranded) found.push({ path, isSubmodule });
  }
  return found;
}

const describeStranded = ({ path, isSubmodule }: Stranded): Phrase =>
  isSubmodule
    ? {
        en: `The submodule ${path} has changes of its own, which merging this branch cannot bring. Put it back as it was, or ask the person with kanban_block.`,
        zh: `子模块 ${path} 中有改动，合并此分支无法带上它们。`,
      }
    : {
        en: `${path} is a git repository of its own, so its files would not be merged. Delete ${path}/.git to keep them, or move the folder out of the workspace.`,
        zh: `${path} 是一个独立的 git 仓库，其中的文件不会被合并。`,
      };

interface FilePatch {
  path: string;
  added: string;
  removed: string;
}

const PATCH = [
  '--patch',
  '--unified=0',
  '--text',
  '--find-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--no-prefix',
];

async function patchesOf({ bytes }: Git, ...args: string[]): Promise<FilePatch[]> {
  return String(await bytes(...args))
    .split(/^diff --git /m)
    .map((part) => {
      const hunks = part.slice(Math.max(part.indexOf('\n@@'), 0)).split('\n');
      const linesWith = (sign: string): string =>
        hunks.flatMap((line) => (line[0] === sign ? line.slice(1) : [])).join('\n');
      const path = /^\+\+\+ "?(.*?)"?\t?$/m.exec(part)?.[1] ?? '';
      return { path, added: linesWith('+'), removed: linesWith('-') };
    });
}

const pathsOf = (patches: FilePatch[]): string[] => [...new Set(patches.map(({ path }) => path))];

/** A file that is meant to hold such lines says so as it does to git, with another `conflict-marker-size`. */
async function withMarkers(git: Git, patches: FilePatch[]): Promise<string[]> {
  const suspects = patches.filter(({ added }) => /^(<{7,}|>{7,})( |\r?$)/m.test(added));
  const found: string[] = [];
  for (const group of inGroups(suspects)) {
    const answers = await git.list(
      'check-attr',
      '-z',
      'conflict-marker-size',
      '--',
      ...group.map((it) => it.path),
    );
    const hasOwn = ({ added }: FilePatch, at: number): boolean => {
      const size = Number(answers[3 * at + 2]) || 7;
      return new RegExp(`^(<{${size}}|>{${size}}) `, 'm').test(added);
    };
    found.push(...pathsOf(group.filter(hasOwn)));
  }
  return found;
}

async function inContent(git: Git, work: Work, secrets: Spelling[]): Promise<Phrase[]> {
  const { base, head, tips, target } = work;
  const large = [...(await sizesIn(git, head))].flatMap(([path, size]) =>
    size > LIMITS.fileBytes ? `:(exclude,literal)${path}` : [],
  );
  const [messages, patches, history] = await Promise.all([
    git.must('log', '--format=%B', '--no-show-signature', ...tips, `^${target}`, '--'),
    patchesOf(git, 'diff-tree', '-r', ...PATCH, base, head, '--', '.', ...large),
    patchesOf(
      git,
      'log',
      '--format=',
      '--no-show-signature',
      '--full-history',
      ...PATCH,
      ...tips,
      `^${target}`,
      '--',
      '.',
      ...large,
    ),
  ]);
  const found: Phrase[] = [];
  const marked = (await withMarkers(git, patches)).join(', ');
  if (marked) {
    found.push({
      en: `Conflict markers are left in: ${marked}. Resolve them. (If a file is meant to hold such lines, give it conflict-marker-size=32 in .gitattributes.)`,
      zh: `这些文件中还留有冲突标记：${marked}。`,
    });
  }
  for (const [name, spellings] of Map.groupBy(secrets, (it) => it.name)) {
    const holding = (among: FilePatch[]): string =>
      pathsOf(
        among.filter((it) =>
          spellings.some(({ text }) => it.added.includes(text) && !it.removed.includes(text)),
        ),
      ).join(', ');
    const [now, earlier] = [holding(patches), holding(history)];
    if (now) {
      found.push({
        en: `The value of the secret ${name} is written in: ${now}. Take it out, and read it from the environment or an ignored file.`,
        zh: `密钥 ${name} 的值被写入了：${now}。`,
      });
    }
    if (spellings.some(({ text }) => messages.includes(text))) {
      found.push({
        en: `A commit message on this branch has the value of the secret ${name}. Drop the commits and keep the files with: git reset ${base}`,
        zh: `此分支的某条提交说明中含有密钥 ${name} 的值。`,
      });
    }
    if (earlier) {
      found.push({
        en: `A commit on this branch has the value of the secret ${name} in: ${earlier}. Drop the commits and keep the files with: git reset ${base}`,
        zh: `此分支的某个提交在这些文件中含有密钥 ${name} 的值：${earlier}。`,
      });
    }
  }
  return found;
}

/** Git as the agent has it. */
function agentsGit(repository: Repository, id: string, tree: Tree): Pick<Tree, 'git' | 'state'> {
  if (!isInSandbox(repository, id, tree.folder)) return tree;
  return { git: checkoutOf(repository, id, tree.folder).lentGit, state: lentFolder(tree.state) };
}

/** A conflict in a binary file, or with a deletion, has no markers: git leaves one side, and the other would be lost. */
async function oneSided(own: Git, git: Git, { head }: Work): Promise<Phrase[]> {
  const sides = (await own.list('ls-files', '-z', '--unmerged')).map((it) =>
    it.replace(/^\d+ (\w+) \d/, '$1'),
  );
  if (sides.length === 0) return [];
  const files = await git.list('ls-tree', '-r', '-z', head);
  const present = new Set(files.map((it) => it.replace(/^\d+ \w+ /, '')));
  const left = new Set(sides.filter((it) => present.has(it)).map((it) => it.replace(/^\w+\t/, '')));
  const paths = [...left].join(', ');
  if (!paths) return [];
  return [
    {
      en: `These are still in conflict, and hold only one side of it: ${paths}. Make each what it should be, then confirm it with git add or git rm. If you cannot, ask the person with kanban_block.`,
      zh: `这些文件的冲突尚未解决，目前只含其中一方的内容：${paths}。`,
    },
  ];
}

/** The task's branch follows its worktree, and must lose no commit by that. */
async function offItsBranch(repository: Repository, { id }: TaskRow, tree: Tree): Promise<Phrase[]> {
  const { git: own, state } = agentsGit(repository, id, tree);
  if ((await tree.machine.namesIn(state)).some((name) => /^rebase-(merge|apply)$/.test(name))) {
    return [
      {
        en: 'A rebase is under way. Finish it with git rebase --continue, or give it up with git rebase --abort.',
        zh: '有一次变基尚未完成。',
      },
    ];
  }
  // Those that another branch has too, or that were picked onto this one, are not lost.
  const left = await own.ask(
    'rev-list',
    '-1',
    '--cherry-pick',
    '--left-only',
    `refs/heads/${branchOf(id)}...HEAD`,
    '--not',
    `--exclude=${branchOf(id)}`,
    '--branches',
  );
  if (!left) return [];
  return [
    {
      en: `The worktree has left ${branchOf(id)}, which has commits that would be lost. Check that branch out again, or merge it.`,
      zh: `worktree 已离开 ${branchOf(id)}，该分支上的提交将会丢失。`,
    },
  ];
}

/** Why the task's work cannot be merged into `into` as it is. The English is for its agent. */
export async function objectionsTo(
  repository: Repository,
  card: TaskRow,
  into: string,
  secrets: Spelling[],
): Promise<Phrase[]> {
  const work = await workOf(repository, card, into);
  if (!work) return [];
  const { tree, head } = work;
  const git = tree?.git ?? repository.git;
  const [files, stranded, copied, ...found] = await Promise.all([
    filesBetween(git, work),
    tree ? strandedIn(tree) : ([] as Stranded[]),
    tree && readNote(tree, 'copied'),
    inContent(git, work, secrets),
    tree ? offItsBranch(repository, card, tree) : [],
    tree ? oneSided(agentsGit(repository, card.id, tree).git, git, work) : [],
  ]);
  for (const { path, after } of files) {
    if (after && Object.hasOwn(copied ?? {}, path)) {
      found.push([
        {
          en: `${path} is a copy of a file that the person keeps out of git, and must not be committed. Drop the commits and keep the files with: git reset ${work.base}`,
          zh: `${path} 是你未纳入 git 的文件的副本，不应被提交。`,
        },
      ]);
    }
    const isLink = after?.mode === SUBMODULE && !stranded.some((it) => it.path === path);
    if (isLink && !(await declaredIn(git, ['--blob', `${head}:.gitmodules`])).has(path))
      stranded.push({ path, isSubmodule: false });
  }
  return [...stranded.map(describeStranded), ...found.flat()];
}
