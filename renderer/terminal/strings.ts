import { defineStrings } from '../i18n.ts';

export const t = defineStrings('terminal', {
  title: ['Terminal', '终端'],
  toggle: ['Show or hide the terminal', '显示或隐藏终端'],
  new: ['New terminal', '新建终端'],
  here: ['Open a terminal in its folder', '在它的文件夹中打开终端'],
  hide: ['Hide the terminal', '隐藏终端'],
  close: ['Close {{name}}', '关闭 {{name}}'],
  resize: ['Terminal height', '终端高度'],
  input: ['Terminal input', '终端输入'],
  exited: ['The shell ended with status {{code}}.', 'Shell 已退出，状态码 {{code}}。'],
  find: ['Find in the terminal', '在终端中查找'],
  matches: ['{{index}} of {{total}}', '第 {{index}} 项，共 {{total}} 项'],
  noMatches: ['No matches', '没有结果'],
  previous: ['Previous match', '上一项'],
  next: ['Next match', '下一项'],
  closeFind: ['Close search', '关闭查找'],
});
