import { defineStrings } from '../i18n.ts';

export const t = defineStrings('inbox', {
  title: ['Inbox', '收件箱'],
  empty: ['Nothing needs you', '没有需要你处理的事'],
  emptyHint: [
    'When an agent has a question or a task fails, it waits here.',
    '智能体提问或任务失败时，会在这里等你。',
  ],
  question: ['Question', '提问'],
  failure: ['Failed', '失败'],
  review: ['Ready for your review', '等待你审核'],
  approve: ['Approve', '批准'],
  changesLabel: ['What should change?', '需要修改什么？'],
  requestChanges: ['Request changes', '要求修改'],
  answerLabel: ['Your answer', '你的回答'],
  answer: ['Answer', '回答'],
  noteLabel: ['A note for the next try (optional)', '给下次尝试的备注（可选）'],
  retry: ['Try again', '重试'],
  openTask: ['Open task', '打开任务'],
  openChat: ['Open chat', '打开对话'],
});
