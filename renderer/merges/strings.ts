import { defineStrings } from '../i18n.ts';

export const t = defineStrings('merges', {
  unmerged: ['Not merged', '未合并'],
  queued: ['Queued to merge', '等待合并'],
  checking: ['Checking the merge', '正在检查合并'],
  returned: ['Sent back', '已退回'],
  merged: ['Merged into {{branch}}', '已合并到 {{branch}}'],
  reverting: ['Being reverted', '正在还原'],

  merge: ['Merge', '合并'],
  mergeAll: ['Merge all', '全部合并'],
  retry: ['Try again', '重试'],
  discard: ['Discard', '丢弃'],
  discardHint: ['Archives the task. Its branch stays.', '归档任务，保留它的分支。'],
  revert: ['Revert', '还原'],
  revertTitle: ['Revert this task?', '还原这个任务？'],
  revertHint: [
    'Takes this work back off {{branch}}, once the checks pass without it.',
    '在去掉这项工作仍能通过检查时，把它从 {{branch}} 撤回。',
  ],
  keep: ['Keep it merged', '保持合并'],
  output: ['Output', '输出'],

  unmergedItem: ['Ready to merge', '可以合并'],
  heldItem: ['A merge is waiting', '合并正在等待'],
  returnedItem: ['Could not be merged', '无法合并'],
});
