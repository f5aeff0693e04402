import { defineStrings } from '../../i18n.ts';

export const t = defineStrings('move', {
  pickUpKeys: [
    'Enter opens the task. Space picks it up, to move it.',
    '按回车打开任务，按空格拿起并移动它。',
  ],
  carryKeys: ['Arrows move it, Space drops it, Esc puts it back', '方向键移动，空格放下，Esc 放回原处'],
  stay: ['Move it to a column or to an agent', '把它移到某一列或某个智能体上'],
  assign: ['Give to {{agent}}', '交给 {{agent}}'],
  unassign: ['Take it from its agent', '取消分配'],
  reorder: ['Put it here in line', '排到这里'],
  reprioritise: ['Put it here in line, at this priority', '排到这里，并采用此处的优先级'],

  assignFinished: [
    'A finished task keeps its agent. Reopen it first.',
    '已结束的任务不能更换智能体。请先重新打开它。',
  ],
  orderFinished: ['Finished tasks are listed by when they finished.', '已结束的任务按结束时间排列。'],
  backToIdeas: [
    'A task cannot become an idea again. To hold it back, move it to “Needs you”.',
    '任务不能变回想法。如需暂缓，请把它移到“需要你”。',
  ],
  startByHand: [
    'A task in “Up next” starts by itself, once nothing holds it.',
    '“待办”中的任务会在条件具备时自动开始。',
  ],
  alreadyWorking: [
    'Its agent is working on it. To stop it, move it to “Needs you”.',
    '智能体正在处理它。如需停止，请把它移到“需要你”。',
  ],
  blockIdea: ['An idea already waits for you, so it cannot be blocked.', '想法本来就在等你处理，无需搁置。'],
  blockFinished: [
    'A finished task cannot be blocked. To reopen it, move it to “Up next”.',
    '已结束的任务不能搁置。如需重新打开，请把它移到“待办”。',
  ],
  finishArchived: [
    'An archived task cannot be marked done. Reopen it first.',
    '已归档的任务不能标为完成。请先重新打开它。',
  ],
});
