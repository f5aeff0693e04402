// Moves the target branch, and with it the person's checkout, which must never be left half written.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { baseEnvironment } from '#backends/local/environment.ts';
import type { Landing } from '#host/state/board/merges.ts';
import type { Machine } from '#host/workspaces/folders/machine.ts';
import { Refusal } from '#shared/refusal.ts';
import { fetchFrom, gitAt, gitRefused, nestedIn, options, requireHarmless } from './git.ts';
import { GIT_FOLDERS, type Repository } from './worktree.ts';

/** The person's own work is in the way. They may clear it without moving any branch, so it is worth trying again. */
export class InTheWay extends Refusal {}

/** Puts one file back as it is in $1, unless it holds something other than all or the start of its version in $2. */
const PUT_BACK = `
if [ -d "$3" ] && [ ! -L "$3" ]; then rmdir "./$3" || exit 0
elif [ -f "$3" ] && [ ! -L "$3" ]; then
  git cat-file --filters "$2:$3" | head -c $(($(wc -c <"$3"))) | cmp -s - "./$3" || exit 0
fi
if git cat-file -e "$1:$3"; then git checkout-index --force -- "$3"
else rm -f "./$3"; rmdir -p "$(dirname "./$3")"; fi
exit 0`;

/**
 * The start of both scripts. An update notes its process and its commits in `mark`, locks the index with a copy of that
 * note, and lets git work on a draft of the index. So the next one can tell its lock from the person's, wait for it if
 * it lives, and otherwise finish it or take it back.
 */
const MEND = `
trap '' HUP INT TERM PIPE
index=$(git rev-parse --path-format=absolute --git-path index) || exit
lock=$index.lock mark=$index.troupe-landing draft=$index.troupe-draft
changed() { git diff --name-only --no-renames -z "$@" "$old" "$new" --; }
release() { rm -f "$draft" "$draft.lock"; if cmp -s "$mark" "$lock"; then rm -f "$lock"; fi; rm -f "$mark"; }
mend() {
  case $(git rev-parse HEAD) in
    "$old") for kind in A a; do
      changed --diff-filter=$kind | xargs -0 -n1 sh -c '[ -n "$3" ] || exit 0${PUT_BACK}' sh "$old" "$new"; done ;;
    "$new") if cmp -s "$mark" "$lock"; then mv "$draft" "$index"
      else changed | git --literal-pathspecs reset --quiet --pathspec-from-file=- --pathspec-file-nul; fi ;;
  esac
} >/dev/null 2>&1
if [ -f "$mark" ]; then
  read -r pid old new ref <"$mark"
  while { cat "/proc/$pid/cmdline" || ps -ww -o args= -p "$pid"; } 2>/dev/null | grep -aq troupe-landing &&
    [ "$pid" != $$ ] && [ "$pid" != $PPID ] && [ -f "$mark" ]; do sleep 0.1; done
fi
if [ -f "$mark" ]; then
  if cmp -s "$mark" "$lock"; then
    for name in HEAD ORIG_HEAD "$ref"; do rm -f "$(git rev-parse --git-path "$name").lock"; done
  fi
  if [ -f "$draft" ]; then mend; fi
  release
fi
`;

/** In any language, git indents the files that it will not overwrite with a tab. Then it has written nothing. */
const UPDATE = `${MEND}
old=$1 new=$2 ref=$3
echo "$$ $old $new $ref" >"$mark" || exit
trap release EXIT
(set -C; echo "$$ $old $new $ref" >"$lock") 2>/dev/null || { echo busy; exit; }
[ "$(git symbolic-ref HEAD) $(git rev-parse HEAD)" = "$ref $old" ] || { echo moved; exit; }
for name in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD; do
  if [ -e "$(git rev-parse --git-path $name)" ]; then echo busy; exit; fi
done
if [ -n "$(git ls-files --unmerged)" ]; then echo busy; exit; fi
cp -p "$index" "$draft" || exit
if said=$(GIT_INDEX_FILE=$draft git merge --quiet --ff-only --no-overwrite-ignore --no-autostash --no-verify-signatures "$new" 2>&1)
then mv "$draft" "$index" && echo landed; exit; fi
case $said in *"\n\t"*) ;; *) mend ;; esac
echo "$said"
`;

/** In a session of its own, so that it goes on to its end when Troupe is killed. */
const runToTheEnd: Machine['run'] = async (program, ...args) => {
  const child = spawn(program, args, { env: baseEnvironment(), detached: true, windowsHide: true });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const ok = child.exitCode === 0;
  return { ok, output: (ok ? stdout : stdout + stderr).trim(), bytes: Buffer.from(stdout) };
};

/** As an alias, so that git brings its own shell on Windows and hands its settings down. */
const runScript = (
  machine: Machine,
  folder: string,
  script: string,
  settings: string[] = [],
  ...args: string[]
): Promise<string> =>
  gitAt({ run: machine.remote ? machine.run : runToTheEnd }, ['-C', folder]).must(
    ...options([`alias.troupe-land=!run() {${script}}; run`, ...settings]),
    'troupe-land',
    ...args,
  );

/** A merge runs `git status` in each repository that is nested in the checkout, with that one's settings. */
async function requireHarmlessCheckout(machine: Machine, path: string): Promise<void> {
  const git = gitAt(machine, ['-C', path, '--git-dir=.git']);
  const folders = machine.home ? await git.ask('rev-parse', ...GIT_FOLDERS) : null;
  if (folders === null) return;
  await requireHarmless(machine, git, path, folders.split('\n'));
  for (const name of await nestedIn(git)) await requireHarmlessCheckout(machine, `${path}/${name}`);
}

/** The folder in which a branch is checked out. It may be another worktree of the person's. */
async function checkoutOf({ git, machine }: Repository, branch: string): Promise<string | undefined> {
  const entries = (await git.must('worktree', 'list', '--porcelain'))
    .split('\n\n')
    .map((it) => it.split('\n'));
  const folder = entries
    .find((lines) => lines.includes(`branch refs/heads/${branch}`))?.[0]
    ?.slice('worktree '.length);
  if (folder) await requireHarmlessCheckout(machine, folder);
  return folder;
}

/** After a crash: waits for an update that still runs, or else leaves the checkout whole, as before it or as after. */
export async function mendCheckout(repository: Repository, branch: string): Promise<void> {
  const folder = await checkoutOf(repository, branch);
  if (folder) await runScript(repository.machine, folder, MEND);
}

/** Fast-forwards the branch. False if it is no longer where the landing starts. */
export async function land(repository: Repository, branch: string, { from, to }: Landing): Promise<boolean> {
  const { git, machine } = repository;
  const ref = `refs/heads/${branch}`;
  if ((await git.ask('rev-parse', '--verify', ref)) !== from) return false;
  const folder = await checkoutOf(repository, branch);
  if (!folder) {
    // Unlike `update-ref`, this refuses a branch that is being rebased.
    await fetchFrom(git, '.', `${to}:${ref}`);
    return true;
  }
  const said = await runScript(machine, folder, UPDATE, [`branch.${branch}.mergeOptions=`], from, to, ref);
  if (said === 'landed' || said === 'moved') return said === 'landed';
  if (said === 'busy') {
    throw new InTheWay(
      `The merge waits, since git is busy in ${folder} or in the middle of a merge there. Finish that, and it goes on.`,
      `合并正在等待：Git 正在 ${folder} 中运行，或那里有未完成的合并。处理完后合并会继续。`,
    );
  }
  const files = said.match(/(?<=^\t).+/gm)?.join(', ');
  if (!files) throw gitRefused(said);
  throw new InTheWay(
    `The merge waits, since ${folder} has uncommitted work in: ${files}. Commit it or move it, and the merge goes on.`,
    `合并正在等待：${folder} 中这些文件有未提交的内容：${files}。提交或移走后，合并会继续。`,
  );
}
