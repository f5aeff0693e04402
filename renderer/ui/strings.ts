import { defineStrings } from '../i18n.ts';

export const t = defineStrings('ui', {
  cancel: ['Cancel', '取消'],
  close: ['Close', '关闭'],
  done: ['Done', '完成'],
  copy: ['Copy', '复制'],
  copied: ['Copied', '已复制'],
  browse: ['Choose a folder', '选择文件夹'],
  choose: ['Choose…', '请选择…'],
  loading: ['Loading…', '加载中…'],
  failed: ['That did not work', '出了点问题'],
  notSaved: ['“{{label}}” was not saved', '“{{label}}”未保存'],
  retry: ['Try again', '重试'],
  notifications: ['Notifications', '通知'],
  hideToast: ['Hide this message', '隐藏此消息'],
  justNow: ['just now', '刚刚'],
  seconds: ['{{seconds}} s', '{{seconds}} 秒'],
  minutes: ['{{minutes}} min', '{{minutes}} 分钟'],
  minutesSeconds: ['{{minutes}} min {{seconds}} s', '{{minutes}} 分 {{seconds}} 秒'],
  hours: ['{{hours}} h', '{{hours}} 小时'],
  hoursMinutes: ['{{hours}} h {{minutes}} min', '{{hours}} 小时 {{minutes}} 分'],
});
