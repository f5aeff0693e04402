import { defineStrings } from '../i18n.ts';

export const t = defineStrings('todo', {
  title: ['To-dos', '待办'],
  progress: ['{{done}} of {{all}} done', '已完成 {{done}} / {{all}}'],
  pending: ['Not started', '未开始'],
  in_progress: ['In progress', '进行中'],
  completed: ['Done', '已完成'],
  cancelled: ['Dropped', '已放弃'],
});
