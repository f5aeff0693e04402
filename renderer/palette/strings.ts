import { defineStrings } from '../i18n.ts';

export const t = defineStrings('palette', {
  title: ['Search and commands', '搜索与命令'],
  placeholder: ['Find an agent, a task or a command', '查找智能体、任务或命令'],
  results: ['Results', '结果'],
  nothing: ['Nothing matches. Try other words.', '没有匹配项，换个词试试。'],
});
