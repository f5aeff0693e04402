import { defineStrings } from '../../i18n.ts';

export const t = defineStrings('taskPanel', {
  task: ['Task', '任务'],
  close: ['Close the task', '关闭任务'],
  openFolder: ['Open its folder', '打开任务文件夹'],
  openTerminal: ['Open a terminal in its folder', '在任务文件夹中打开终端'],
  timeline: ['Timeline', '时间线'],
  runs: ['Runs', '运行'],
  details: ['Details', '详情'],
  result: ['Result', '结果'],
  handedIn: ['Handed in', '已提交'],

  comment: ['Comment', '评论'],
  steer: ['Tell the agent something as it works', '在智能体工作时告诉它一些事'],
  commentOrFeedback: ['Comment, or feedback to reopen with', '评论，或写下反馈后重新打开'],
  commentOrVerdict: ['Comment, or say what should change', '评论，或说明需要修改什么'],
  commentOrNote: ['Comment, or a note to unblock with', '评论，或写下备注后让它继续'],
  askOrFeedback: ['Ask about it, or give feedback to reopen with', '就此提问，或写下反馈后重新打开'],
  ask: ['Ask', '提问'],
  onlyComment: ['Only comment', '仅评论'],
  stopAnswer: ['Stop the answer', '停止回答'],
  notAnswered: ['Your question was not answered. {{reason}}', '你的问题没有得到回答。{{reason}}'],
  send: ['Send the comment', '发送评论'],
  withNote: ['{{action}} with note', '附言并{{action}}'],

  children: ['Tasks that wait for it', '后续任务'],
  noFolderYet: ['It gets one when it starts.', '开始运行时才会创建。'],
  origin: ['Created by', '创建者'],

  noRuns: ['No runs yet', '还没有运行记录'],
  noRunsHint: [
    'Each time an agent works on the task is listed here.',
    '智能体每次处理此任务都会记录在这里。',
  ],
  run: ['Run {{number}}', '第 {{number}} 次运行'],
  reviewRun: ['Run {{number}}, a review', '第 {{number}} 次运行（审核）'],
  process: ['process {{pid}}', '进程 {{pid}}'],
  running: ['Running', '运行中'],
});
