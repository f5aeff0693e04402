const PRIVATE_V4 =
  /^(0|10|127|192\.168|169\.254|172\.(1[6-9]|2\d|3[01])|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))(\.\d+)+$/;
const PRIVATE_V6 = /^\[(::1\]|f[cd][\da-f]{2}:|fe80:)/;
const LOCAL_NAME = /^[^.:]+$|\.(localhost|local|lan|internal|home\.arpa)$/;

/** Whether a URL's `hostname` is this computer, or one on its own network. It goes by the name, and looks nothing up. */
export const isLocalHost = (hostname: string): boolean =>
  [PRIVATE_V4, PRIVATE_V6, LOCAL_NAME].some((it) => it.test(hostname));
