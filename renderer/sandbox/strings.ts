import { defineStrings } from '../i18n.ts';

export const t = defineStrings('sandbox', {
  title: ['Sandbox', '沙盒'],
  hint: ['Changes hold from its next run or reply.', '更改从它的下一次运行或回复起生效。'],
  mode: ['Use the sandbox', '使用沙盒'],
  auto: ['Automatic: wherever it can start', '自动：能启动时就使用'],
  true: ['Always: never run without it', '始终：没有沙盒就不运行'],
  false: ['Never', '从不'],
  writes: ['Can write', '可以写入'],
  hides: ['Cannot read', '无法读取'],
  reaches: ['Can reach', '可以访问'],
  hidden: ['Hidden on this computer', '本机上被隐藏的路径'],
  writable: ['More paths that it may write', '额外允许写入的路径'],
  readable: ['Hidden paths that it may read', '允许读取的隐藏路径'],
  pathsHint: ['One on each line. ~ is your home folder.', '每行一个。~ 代表你的主文件夹。'],
  network: ['Let its commands use the network', '允许它的命令联网'],
  fix: ['To mend it, run this in a terminal:', '修复方法：在终端中运行'],
  copyFix: ['Copy the command', '复制命令'],
  markHint: ['It could not start, so commands had all your rights.', '沙盒未能启动，命令拥有你的全部权限。'],
  why: ['See why', '查看原因'],
});
