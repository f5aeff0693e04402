const PRIVATE_V4 =
  /^(0|10|127|192\.168|169\.254|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+)+$/;
const PRIVATE_V6 = /^\[(::1\]|f[cd][\da-f]{2}:|fe80:)/;
const LOCAL_NAME = /^[^.:]+$|\.(localhost|local|lan|internal|home\.arpa)$/;

/** Whether a URL's `hostname` is this computer, or one on its own network. It goes by the name, and looks nothing up. */
export const isLocalHost = (hostname: string): boolean =>
  [PRIVATE_V4, PRIVATE_V6, LOCAL_NAME].some((it) => it.test(hostname));

/** As `network.proxy`: connect directly, whatever the environment and the system say. */
export const NO_PROXY = 'none';

/** A proxy's address as people and programs write it, if it is of a kind that Troupe speaks. */
export function proxyUrl(text: string): URL | null {
  const written = text.trim().replace(/^socks5?:\/\//i, 'socks5h://');
  const url = URL.parse(written.includes('://') ? written : `http://${written}`);
  if (!url?.hostname || !/^(https?|socks5h):$/.test(url.protocol) || url.pathname.length > 1) return null;
  if (url.protocol === 'socks5h:') url.port ||= '1080';
  // A URL keeps a bare % as it is, and every client then fails to decode it.
  const escaped = (part: string): string => part.replaceAll(/%(?![\da-f]{2})/gi, '%25');
  return Object.assign(url, { username: escaped(url.username), password: escaped(url.password) });
}
