import { defineStrings, language } from '../i18n.ts';

export const t = defineStrings('files', {
  files: ['Files', '文件'],
  noFiles: ['No files yet', '还没有文件'],
  noFilesHint: [
    'What the agent makes appears here. Attach files for it to read.',
    '智能体生成的文件会显示在这里。你也可以添加附件供它阅读。',
  ],
  results: ['Results', '交付文件'],
  attachments: ['Attachments', '附件'],
  inFolder: ['In its folder', '文件夹中'],
  more: ['The folder holds more files than are listed.', '文件夹中还有更多文件未列出。'],
  others: ['{{count}} more', '另有 {{count}} 个'],
  attach: ['Attach files', '添加附件'],
  attachHint: ['Up to {{limit}} each. The task gets a copy.', '每个最大 {{limit}}。任务会得到一份副本。'],
  detach: ['Remove {{name}}', '移除 {{name}}'],
  detachTitle: ['Remove {{name}}?', '移除 {{name}}？'],
  detachHint: ['The task’s copy is deleted. Your original stays.', '将删除任务的副本，你的原文件不受影响。'],
  remove: ['Remove', '移除'],
  reveal: ['Show in folder', '在文件夹中显示'],
  openFolder: ['Open folder', '打开文件夹'],
  clean: ['Clean up', '清理'],
  cleanTitle: ['Delete this task’s files?', '删除这个任务的文件？'],
  cleanHint: [
    'The folders that Troupe made for it are deleted, with its attachments, and its changes can no longer be shown or undone. Your own folders stay, and so does a branch that is not merged.',
    '将删除 Troupe 为它创建的文件夹和附件，它的改动也将无法再查看或撤销。你自己的文件夹和尚未合并的分支都会保留。',
  ],
  cleaned: ['The task’s files are cleaned up.', '任务的文件已清理。'],

  binary: ['This is not a text file.', '这不是文本文件。'],
  too_large: ['It is too large to show.', '文件太大，无法显示。'],
  same: ['Its content is the same.', '内容没有变化。'],
  dropped: ['Its versions have been cleaned up.', '它的历史版本已被清理。'],
  noPreview: ['No preview', '无法预览'],
  emptyFile: ['The file is empty.', '文件是空的。'],
  damaged: ['The file is damaged, or needs a password.', '文件已损坏，或需要密码。'],
  cut: ['Only the start of the file is shown.', '仅显示文件的开头部分。'],
  page: ['Page {{page}} of {{pages}}', '第 {{page}} 页，共 {{pages}} 页'],
  previousPage: ['Previous page', '上一页'],
  nextPage: ['Next page', '下一页'],

  changes: ['Changes', '改动'],
  noChanges: ['No changes', '没有改动'],
  noChangesHint: [
    'What the task changes in its folder is listed here when a run ends.',
    '每次运行结束后，任务在文件夹中的改动会列在这里。',
  ],
  added: ['Added', '新增'],
  modified: ['Changed', '修改'],
  deleted: ['Deleted', '删除'],
  moved: ['Moved', '移动'],
  undone: ['Undone', '已撤销'],
  movedFrom: ['Moved from {{path}}', '从 {{path}} 移来'],
  showMore: ['Show {{count}} more', '再显示 {{count}} 个'],
  changed_one: ['{{count}} file changed', '改动了 {{count}} 个文件'],
  changed_other: ['{{count}} files changed', '改动了 {{count}} 个文件'],
  undo: ['Undo', '撤销'],
  undoAll: ['Undo all', '全部撤销'],
  undoFile: ['Undo this file', '撤销这个文件'],
  undoTitle: ['Undo this task’s changes?', '撤销这个任务的改动？'],
  undoFileTitle: ['Undo the change to {{path}}?', '撤销对 {{path}} 的改动？'],
  undoHint: [
    'What it added is deleted, and what it changed or deleted comes back. Other files are left alone.',
    '它新增的内容会被删除，它修改或删除的内容会恢复。其他文件不受影响。',
  ],
  conflictTitle: ['Nothing was undone', '未撤销任何改动'],
  edited: ['Changed since by someone else: {{paths}}.', '之后又被他人改动：{{paths}}。'],
  unrecorded: ['Too large to have been recorded: {{paths}}.', '太大而未能记录：{{paths}}。'],
  undoRest: ['Undo the rest', '撤销其余文件'],
  wasUndone: ['The changes are undone.', '改动已撤销。'],

  receipt: ['Receipt', '回执'],
  passed: ['Checked', '已通过检查'],
  failed: ['Checks failed', '检查未通过'],
  unchecked: ['Unchecked', '未经检查'],
  partlyRecorded: ['Not fully recorded', '记录不完整'],
  exit: ['exit {{code}}', '退出码 {{code}}'],
  timedOut: ['timed out', '超时'],
  notRun: ['not run', '未运行'],
  noOutput: ['It printed nothing.', '没有任何输出。'],
  writtenBy: ['by {{agent}}', '由{{agent}}编写'],
  tokens: ['{{tokens}} tokens', '{{tokens}} token'],
  noPrice: ['price unknown', '价格未知'],
  merge: ['Merge', '合并'],
  mergedInto: ['Merged into {{branch}}', '已合并到 {{branch}}'],

  checks: ['Checks', '检查'],
  checksHint: [
    'One command a line. Each is run in the folder when the agent finishes, and must pass.',
    '每行一条命令。智能体完成时会在文件夹中逐条运行，全部通过才算完成。',
  ],
  folderUse: ['How to use the folder', '文件夹的使用方式'],
  dir: ['Work in it, one task at a time', '直接在其中工作，一次一个任务'],
  shared: ['Work in it beside other tasks', '与其他任务同时在其中工作'],
  worktree: ['Work on a git branch of its own, to merge later', '在独立的 git 分支上工作，之后再合并'],
});

const UNITS = ['byte', 'kilobyte', 'megabyte', 'gigabyte'];

export function formatSize(bytes: number): string {
  const step = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), UNITS.length - 1);
  if (step === 0) return `${bytes} B`;
  return (bytes / 1024 ** step).toLocaleString(language(), {
    style: 'unit',
    unit: UNITS[step],
    maximumFractionDigits: 1,
  });
}
