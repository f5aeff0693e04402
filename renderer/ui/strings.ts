import { defineStrings } from '../i18n.ts';

export const t = defineStrings('ui', {
  cancel: ['Cancel', '取消'],
  close: ['Close', '关闭'],
  loading: ['Loading…', '加载中…'],
  failed: ['That did not work', '出了点问题'],
  retry: ['Try again', '重试'],
  notifications: ['Notifications', '通知'],
  justNow: ['just now', '刚刚'],
  seconds: ['{{seconds}} s', '{{seconds}} 秒'],
  minutes: ['{{minutes}} min', '{{minutes}} 分钟'],
  minutesSeconds: ['{{minutes}} min {{seconds}} s', '{{minutes}} 分 {{seconds}} 秒'],
  hours: ['{{hours}} h {{minutes}} min', '{{hours}} 小时 {{minutes}} 分'],
});
