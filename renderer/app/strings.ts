import { defineStrings } from '../i18n.ts';

export const t = defineStrings('app', {
  sidebar: ['Sidebar', '侧边栏'],
  search: ['Search', '搜索'],
  inbox: ['Inbox', '收件箱'],
  goals: ['Goals', '目标'],
  board: ['Board', '看板'],
  schedules: ['Schedules', '定时任务'],
  usage: ['Usage', '用量'],
  history: ['History', '工作记录'],
  projects: ['Projects', '项目'],
  channels: ['Channels', '渠道'],
  settings: ['Settings', '设置'],
  quit: ['Quit Troupe', '退出 Troupe'],
  cannotStart: ['Troupe cannot open your team', 'Troupe 无法打开你的团队'],
  retry: ['Try again', '重试'],
  showHome: ['Show the folder', '显示文件夹'],
});
