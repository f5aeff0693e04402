// Tells a bad certificate and a proxy's refusal from a server that is down.
import { type Phrase, Refusal } from '#shared/refusal.ts';

export class NetworkFault extends Refusal {
  /** Waiting will not mend it. */
  readonly isLasting: boolean;

  constructor({ en, zh }: Phrase, isLasting: boolean) {
    super(en, zh);
    this.isLasting = isLasting;
  }
}

/** An error, and those that it wraps, outermost first. */
export function causesOf(error: unknown): unknown[] {
  if (!(error instanceof Error)) return [error];
  const { cause, errors, error: inner } = error as Error & { errors?: unknown[]; error?: unknown };
  const next = cause ?? errors?.[0] ?? (inner instanceof Error ? inner : undefined);
  return next ? [error, ...causesOf(next)] : [error];
}

export const networkFaultIn = (error: unknown): NetworkFault | undefined =>
  causesOf(error).find((cause) => cause instanceof NetworkFault);

const UNKNOWN_AUTHORITY = /SELF_SIGNED|^UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|^CERT_UNTRUSTED$/;
const BAD_CERTIFICATE = /^(ERR_TLS_)?CERT_|^INVALID_(CA|PURPOSE)$/;
const NO_CONNECTION = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|ETIMEDOUT|CONNECT_TIMEOUT|socks/i;

function certificateAdvice(code: string): Phrase | undefined {
  if (UNKNOWN_AUTHORITY.test(code)) {
    return {
      en: 'If your network or that server has an authority of its own, add it to this computer’s trusted certificates, and restart Troupe.',
      zh: '如果你的网络或该服务器使用自己的证书颁发机构，请把它加入本机信任的证书，然后重启 Troupe。',
    };
  }
  if (!BAD_CERTIFICATE.test(code)) return undefined;
  return { en: 'Check the address, and this computer’s clock.', zh: '请检查地址和本机的时间。' };
}

/** `status` is the proxy's own answer. */
export function proxyRefusal(proxy: URL, host: string, status: number): NetworkFault {
  const phrase =
    status === 407
      ? {
          en: `The proxy ${proxy.host} wants a valid user name and password. Give them in Settings, under Network.`,
          zh: `代理 ${proxy.host} 需要有效的用户名和密码。请在设置的“网络”中填写。`,
        }
      : {
          en: `The proxy ${proxy.host} did not connect to ${host}, and answered ${status}.`,
          zh: `代理 ${proxy.host} 没有连接 ${host}，并返回了 ${status}。`,
        };
  return new NetworkFault(phrase, status < 500 && status !== 408 && status !== 429);
}

/** The fault that a failed request comes down to, or else the error as it is. */
export function namedFault(error: unknown, { host }: URL, proxy: URL | undefined): unknown {
  const known = networkFaultIn(error);
  if (known) return known;
  const { code = '', message = '' } = (causesOf(error).at(-1) ?? {}) as Partial<NodeJS.ErrnoException>;
  const advice = certificateAdvice(code);
  if (advice) {
    const en = `The certificate of ${host} is not trusted (${code}). ${advice.en}`;
    return new NetworkFault({ en, zh: `${host} 的证书不受信任（${code}）。${advice.zh}` }, true);
  }
  if (!proxy) return error;
  // undici and the SOCKS clients give these only as text.
  const status = /socks.*authentication/i.test(message) ? 407 : /^Proxy .*\((\d{3})\)/.exec(message)?.[1];
  if (status) return proxyRefusal(proxy, host, Number(status));
  if (!NO_CONNECTION.test(`${code} ${message}`)) return error;
  const en = `Cannot reach ${host} through the proxy ${proxy.host} (${code || message}). Check that the proxy is running, or change it in Settings, under Network.`;
  const zh = `无法通过代理 ${proxy.host} 连接 ${host}（${code || message}）。请确认代理正在运行，或在设置的“网络”中更改。`;
  return new NetworkFault({ en, zh }, false);
}
