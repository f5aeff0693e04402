import { defineStrings } from '../i18n.ts';

export const t = defineStrings('subagents', {
  subagents: ['Subagents', '子智能体'],
  subagent: ['Subagent', '子智能体'],
  stop: ['Stop', '停止'],
  stopThis: ['Stop “{{goal}}”', '停止“{{goal}}”'],
  files: ['Files that it wrote', '它写入的文件'],
  settingsHint: [
    'How this agent splits work within one chat or task.',
    '这个智能体如何在一次对话或任务中拆分工作。',
  ],
  model: ['Their model', '使用的模型'],
  modelHint: [
    'Another of the same provider, such as a cheaper one. Empty means the agent’s own.',
    '同一服务商的另一个模型，例如更便宜的。留空则沿用智能体自己的。',
  ],
  max_concurrent_children: ['How many at once', '同时运行的数量'],
  max_concurrent_childrenHint: ['Of one batch. The rest queue.', '按每一批计算，其余的排队等候。'],
  child_timeout: ['Time limit in seconds', '时限（秒）'],
  child_timeoutHint: ['Unless the agent sets another.', '智能体另行指定时除外。'],
  max_spawn_depth: ['Levels', '层数'],
  max_spawn_depthHint: [
    'With 2 or more, a subagent can have its own.',
    '设为 2 或以上时，子智能体可以再委派。',
  ],
  orchestrator_enabled: ['Let subagents delegate, within those levels', '允许子智能体在层数范围内再委派'],
  paused: ['Paused', '已暂停'],
  PENDING: ['Queued', '排队中'],
  STARTING: ['Starting', '正在启动'],
  RUNNING: ['Working', '工作中'],
  SUCCEEDED: ['Done', '已完成'],
  FAILED: ['Failed', '失败'],
  INTERRUPTED: ['Interrupted', '被中断'],
  CANCEL_REQUESTED: ['Stopping', '正在停止'],
  CANCELLED: ['Stopped', '已停止'],
  UNKNOWN: ['Unknown', '未知'],
});
