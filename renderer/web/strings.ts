import { defineStrings } from '../i18n.ts';

export const t = defineStrings('web', {
  tab: ['Web', '网络'],
  search: ['Search', '搜索'],
  searchHint: [
    'Reading pages and PDFs needs no set-up. Searching needs a service.',
    '阅读网页和 PDF 无需设置，搜索则需要一个搜索服务。',
  ],
  service: ['Search service', '搜索服务'],
  chooseService: ['Choose a service', '选择一个服务'],
  address: ['Address', '地址'],
  searxngHint: [
    'Your own SearXNG, with its JSON format switched on.',
    '你自己的 SearXNG，需要开启 JSON 格式。',
  ],
  proxyHint: [
    'Only for a gateway in front of the service. The key is sent there.',
    '仅在该服务前面有网关时填写，密钥会发送到该地址。',
  ],
  key: ['API key', 'API 密钥'],
  keyHint: ['Kept with this agent’s secrets.', '保存在此智能体的密钥中。'],
  keySaved: ['Saved. Type a new one to replace it.', '已保存。输入新密钥即可替换。'],
  test: ['Try a search', '试搜一下'],
  found: ['It works. The first result is “{{title}}”.', '可以使用。第一条结果是“{{title}}”。'],
  foundNothing: ['The service answered, but found nothing.', '服务有响应，但没有搜到结果。'],

  browser: ['Browser', '浏览器'],
  browserHint: [
    'Your Chrome, Edge or Chromium, out of sight and with logins of its own. It never sees yours.',
    '在后台使用你的 Chrome、Edge 或 Chromium，登录状态单独保存，不会用到你自己的。',
  ],
  useBrowser: ['Let this agent use a browser', '允许此智能体使用浏览器'],
  program: ['Browser program', '浏览器程序'],
  programHint: ['Leave it empty to use the one that is installed.', '留空则使用已安装的浏览器。'],
  signInAt: ['Sign in to a site for it', '替它登录网站'],
  signIn: ['Open browser', '打开浏览器'],
  signInHint: ['A window opens. Sign in, then close it.', '会打开一个窗口。登录后把它关闭即可。'],
  signingIn: ['Waiting for you to close the window…', '正在等待你关闭窗口…'],
  sites: ['Sites that remember this agent', '记得此智能体的网站'],
  forget: ['Forget {{site}}', '忘记 {{site}}'],
  forgetAll: ['Forget all sites', '忘记所有网站'],
  forgetHint: [
    'The agent is signed out the next time that its browser starts.',
    '智能体的浏览器下次启动时将处于未登录状态。',
  ],
  forgetAction: ['Forget', '忘记'],

  network: ['Private addresses', '内网地址'],
  networkHint: [
    'Reading and browsing keep away from this computer and your local network. The agent’s terminal has no such limit.',
    '阅读和浏览网页时不会访问本机和局域网。智能体的终端不受此限制。',
  ],
  allowPrivate: ['Allow all private addresses', '允许所有内网地址'],
  allowPrivateHint: [
    'A page could then steer the agent to your router or a local service.',
    '开启后，网页可能诱导智能体访问你的路由器或本地服务。',
  ],
  allowedHosts: ['Allow only these', '只允许这些地址'],
  allowedHostsHint: [
    'One on each line: a host, a host and port, or a range.',
    '每行一个：主机、主机加端口，或网段。',
  ],
});
