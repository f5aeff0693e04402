import { defineStrings } from '../i18n.ts';

export const t = defineStrings('app', {
  sidebar: ['Sidebar', '侧边栏'],
  search: ['Search', '搜索'],
  inbox: ['Inbox', '收件箱'],
  board: ['Board', '看板'],
  settings: ['Settings', '设置'],
});
