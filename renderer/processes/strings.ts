import { defineStrings } from '../i18n.ts';

export const t = defineStrings('processes', {
  title: ['Running in the background', '正在后台运行'],
  stop: ['Stop', '停止'],
  stopNamed: ['Stop {{command}}', '停止 {{command}}'],
});
