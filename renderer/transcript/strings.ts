import { defineStrings } from '../i18n.ts';

export const t = defineStrings('transcript', {
  transcript: ['Conversation', '对话内容'],
  latest: ['Jump to the latest', '跳到最新'],
  copyCode: ['Copy code', '复制代码'],
  imageWithheld: ['Image not loaded', '图片未加载'],
  image: ['Image', '图片'],
  done: ['Done', '已完成'],
  notDone: ['Not done', '未完成'],
  reasoning: ['Reasoning', '思考过程'],
  thinking: ['Thinking…', '思考中…'],
  retrying: ['Trying again in {{wait}}. {{reason}}', '{{wait}}后重试。{{reason}}'],
  leftOut: [
    'The provider does not accept these tools, so the agent works without them: {{tools}}',
    '服务商不接受这些工具，智能体将不使用它们：{{tools}}',
  ],
  cutOff: ['The reply reached its length limit and was cut off.', '回复达到长度上限，已被截断。'],
  fromTroupe: ['Troupe told the agent', 'Troupe 告知智能体'],
  compacted: ['Earlier messages were summarised for the agent', '较早的消息已为智能体压缩成摘要'],
  queuedMessage: ['Waits for the agent’s next step', '将在智能体的下一步送达'],
  lines_one: ['{{count}} line', '{{count}} 行'],
  lines_other: ['{{count}} lines', '{{count}} 行'],
  exitCode: ['Exit code {{code}}', '退出码 {{code}}'],
  failed: ['Failed', '失败'],
  queued: ['Queued', '排队中'],
  awaiting: ['Waits for you', '等你处理'],
  started: ['Running', '进行中'],
});
