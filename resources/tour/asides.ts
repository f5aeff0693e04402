// What the tour's model says when it is asked for anything outside its script.
import type { Phrase } from '#shared/refusal.ts';

export const IN_CHAT: Phrase = {
  en: `This is the tour, so my model is **scripted** and I cannot really answer you. Everything around me is real:

- On the board, open a card to see its conversation, tool calls and files.
- On a finished task, press **Review changes** to see its diff.
- Under Goals, see the lead's plan, and then the report.
- Make a task of your own, and drag it to an agent.
- Open my settings to see my persona and tools.

For real answers, leave the tour and connect a model. Nothing that you do here is kept.`,
  zh: `这是演示，我的模型是**预设脚本**，无法真正回答你。不过我周围的一切都是真实的：

- 在看板上打开一张卡片，查看它的对话、工具调用和文件。
- 在已完成的任务里按**审阅改动**，查看它改了什么。
- 在“目标”里查看负责人的计划，以及最后的周报。
- 自己新建一个任务，把它拖给某个智能体。
- 打开我的设置，查看我的人设和工具。

想得到真正的回答，请退出演示并连接一个模型。你在这里所做的一切都不会保留。`,
};

export const IN_TASK: Phrase = {
  en: "A real worker picked this task up, but the tour's model is scripted and cannot do it. To have it done, leave the tour and connect a model.",
  zh: '这个任务已由真实的工作进程接手，但演示的模型是预设脚本，无法完成它。请退出演示并连接一个模型。',
};

export const OFF_SCRIPT: Phrase = {
  en: "A file that this step needs is missing or has changed, and the tour's scripted model cannot improvise. Start the tour again to see the whole job.",
  zh: '这一步需要的文件不见了或已被改动，而演示的预设脚本无法随机应变。请重新开始演示，查看完整的过程。',
};

export const WAITING: Phrase = {
  en: 'They work side by side, and I will see only their reports. I will wait for those.',
  zh: '它们同时工作，我只会看到各自的报告。我等报告回来。',
};
