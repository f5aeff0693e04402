import { defineStrings } from '../i18n.ts';

export const t = defineStrings('runtimes', {
  runtime: ['Runtime', '引擎'],
  runtimeHint: [
    'What thinks for this agent: a model that Troupe calls, or a coding agent that you already use.',
    '由谁来替这个智能体思考：Troupe 调用的模型，或你已在使用的编程智能体。',
  ],
  runsOn: ['Runs on', '运行于'],
  loop: ['A model that Troupe calls', 'Troupe 调用的模型'],
  likeTeammate: ['The same as a teammate', '与某位队友相同'],
  custom: ['Another ACP agent', '其他 ACP 智能体'],
  found: ['{{label}} · found on this computer', '{{label}} · 本机已有'],
  noKey: [
    'It uses its own sign-in, so Troupe needs no API key.',
    '它使用自己的登录方式，Troupe 不需要 API 密钥。',
  ],
  switchTitle: ['Change the runtime?', '更换引擎？'],
  switchHint: [
    'The program, arguments and variables that are set for the present one will be removed.',
    '为当前引擎设置的程序、参数和变量将被移除。',
  ],
  switch: ['Change', '更换'],

  testing: ['Starting it…', '正在启动…'],
  ready: ['Ready', '已就绪'],
  not_installed: ['Its adapter is not installed', '尚未安装适配器'],
  not_installedHint: [
    'Troupe downloads version {{version}} into its own folder. Your own copy of {{label}} is left alone.',
    'Troupe 会把 {{version}} 版下载到自己的文件夹，不会改动你自己的 {{label}}。',
  ],
  signed_out: ['Not signed in', '尚未登录'],
  signed_outHint: [
    'You sign in with the vendor. Troupe never reads or stores that login.',
    '登录由厂商自己完成，Troupe 不会读取或保存登录信息。',
  ],
  failed: ['It did not start', '未能启动'],
  install: ['Install', '安装'],
  reinstall: ['Install again', '重新安装'],
  cancel: ['Cancel', '取消'],
  signIn: ['Sign in', '登录'],
  test: ['Test', '测试'],
  terms: ['{{label}}’s terms', '{{label}} 的使用条款'],
  termsHint: ['say what your plan allows.', '说明了你的套餐允许哪些用法。'],

  model: ['Model', '模型'],
  itsOwn: ['Its own choice', '由它自己决定'],
  program: ['Program', '程序'],
  programHint: ['It has to speak the Agent Client Protocol.', '它必须支持 Agent Client Protocol。'],
  args: ['Arguments', '参数'],
  argsHint: ['One on each line.', '每行一个。'],
  env: ['Variables', '环境变量'],
  envHint: [
    'One NAME=value on each line. ${NAME} reads one of the agent’s secrets.',
    '每行一个 NAME=value。${NAME} 会读取该智能体的密钥。',
  ],
  advanced: ['Program and variables', '程序与环境变量'],

  guarantees: ['What holds with this runtime', '使用此引擎时的保障'],
  holds: ['Holds', '有保障'],
  partly: ['Limited', '有限制'],
  done: ['A checked “done”', '经过检查的“完成”'],
  doneHolds: ['A task is done only when its checks pass.', '检查通过后，任务才算完成。'],
  undo: ['Undo', '撤销'],
  undoHolds: ['What it changes in its folder can be taken back.', '它在工作文件夹中的改动都可以撤销。'],
  sandbox: ['Sandbox', '沙盒'],
  sandboxVendor: [
    'It runs in the sandbox, and cannot change {{label}}’s hooks or settings. Its commands can read its own login, which other vendors’ agents cannot. It needs the network.',
    '它在沙盒中运行，无法修改 {{label}} 的钩子或设置。它的命令能读到它自己的登录信息，其他厂商的智能体则读不到。它需要联网。',
  ],
  sandboxCustom: [
    'It runs in the sandbox. List the folder of its login under “Where it works”; its commands can then read that login. It needs the network to reach its model.',
    '它在沙盒中运行。请在“运行环境”中列出存放其登录信息的文件夹，之后它的命令也能读到这些信息。它需要联网才能调用模型。',
  ],
  approvals: ['Approvals', '审批'],
  approvalsHolds: [
    'Troupe judges what it asks for, and what is risky waits for you. What it does without asking is not judged.',
    'Troupe 会审查它请求的操作，有风险的会等你批准。它不经询问就执行的操作不在审查之列。',
  ],
  approvalsOff: ['Approvals are off for this agent.', '该智能体的审批已关闭。'],
  caps: ['Spending caps', '花费上限'],
  capsHolds: [
    'Approximate: it is stopped once it reports having passed one. Under its own sign-in, cost is an estimate, and counts only against caps on this agent or its task.',
    '只是近似值：它报告的用量超出上限后才会被停止。使用它自己的登录时，费用只是估算，且只计入为该智能体或其任务设置的上限。',
  ],
  crashes: ['Stops and crashes', '停止与崩溃'],
  crashesHolds: [
    'Stop ends all that it started. After a crash it resumes, or starts afresh with a handoff.',
    '“停止”会结束它启动的一切。崩溃后它会继续之前的会话，或凭交接说明重新开始。',
  ],

  fallback: ['When its quota is spent', '额度用完时'],
  fallbackAgent: ['Hand its tasks to', '把任务交给'],
  fallbackHint: [
    'That agent goes on in the same folder, and is told what has been done.',
    '该智能体会在同一个文件夹中继续，并获知已完成的工作。',
  ],
  nobody: ['Nobody: they wait', '不转交，任务等待'],

  serve: ['Other programs', '其他程序'],
  serveTitle: ['Use the team from an editor or a coding agent', '在编辑器或编程智能体中使用团队'],
  serveHint: [
    'Add this as an MCP server there. It can create tasks and goals and read their results. It cannot approve anything.',
    '在那里把它添加为 MCP 服务器。它可以创建任务和目标、读取结果，但不能批准任何操作。',
  ],
  serveLine: ['Command', '命令'],
  serveJson: ['JSON settings', 'JSON 配置'],
});
