// Turns whatever a call threw into one sentence: the cause, the URL and the way out.
import { causesOf, networkFaultIn } from '#network/faults.ts';
import type { ModelEndpoint, ModelFailure } from '#shared/model.ts';
import { phraseOf } from '#shared/refusal.ts';
import { shortened } from '#shared/text.ts';
import { type Complaint, complaintOf } from './complaint.ts';
import { isOverflow, servedWindow } from './overflow.ts';
import { WireFault } from './wire.ts';

const MAX_QUOTE = 240;

const BILLING =
  /insufficient[_ ](quota|balance|credit)|credit balance|used all available credits|exceeded_current_quota|arrearage|余额不足|billing_(hard_limit|not_active)|specified API usage limits|free allocated quota|FreeTierOnly|, limit: 0\b/i;
/** DashScope words its limit on tokens a minute as OpenAI words an empty account. Its link, or its address, tells. */
const DASHSCOPE = /error-code#token-limit|aliyuncs\.com/;
const FILTERED = /data_inspection_failed|content_(filter|policy)|input was flagged/i;
const BAD_KEY = /invalid[_ ]api[_ ]key|api key not valid|valid api key|authentication_error/i;

const THROTTLE_MS = 60_000;

const failure = (kind: ModelFailure['kind'], en: string, zh: string): ModelFailure => ({
  kind,
  message: { en, zh },
});

/** Some gateways take a credential in the URL. */
const shownUrl = ({ baseUrl }: ModelEndpoint): string => baseUrl.replace(/(?<=\/\/)[^/]*@|[?#].*/g, '');

/** Someone else's words, made fit for the middle of a sentence. Providers echo keys, and proxies send pages. */
function quote(text: string, { apiKey }: ModelEndpoint): string {
  const line = (apiKey ? text.replaceAll(apiKey, '***') : text)
    .replace(/^\s*<(!doctype|html)[^]*/i, 'an error page')
    .replaceAll(/\s+/g, ' ')
    .replace(/[.。 ]+$/, '');
  return shortened(line, MAX_QUOTE);
}

function ofFault({ kind, message: detail }: WireFault, url: string): ModelFailure {
  switch (kind) {
    case 'cut':
      return failure(
        'outage',
        `The reply from ${url} broke off before its end; try again.`,
        `${url} 的回复中途断开了，请重试。`,
      );
    case 'over_budget':
      return failure(
        'rejected',
        `The reply from ${url} was cut, since the budget had no room for more.`,
        `预算已不够，${url} 的回复被截断了。`,
      );
    case 'stalled':
      return failure(
        'outage',
        `The model at ${url} sent nothing for ${detail} seconds; try again, or choose another model.`,
        `${url} 的模型 ${detail} 秒内没有任何输出，请重试或换一个模型。`,
      );
    case 'filtered':
      return failure(
        'rejected',
        `The content filter at ${url} withheld the reply; reword the request, or choose another model.`,
        `${url} 的内容过滤拦下了回复，请换一种说法，或换一个模型。`,
      );
    case 'unfinished':
      return failure(
        'outage',
        `The model at ${url} gave up on its reply (${shortened(detail, MAX_QUOTE)}); try again, or choose another model.`,
        `${url} 的模型中止了回复（${shortened(detail, MAX_QUOTE)}），请重试或换一个模型。`,
      );
    case 'empty':
      return failure(
        'rejected',
        `The model at ${url} gave an empty reply each time that it was asked; try again, or choose another model.`,
        `${url} 的模型连续给出空回复，请重试或换一个模型。`,
      );
    case 'truncated': {
      const truncated = failure(
        'overflow',
        `The server at ${url} has a context window of only ${detail} tokens, too few for this work; raise it to 32768 or more (Ollama: its settings, or OLLAMA_CONTEXT_LENGTH; LM Studio: the model's load settings; llama.cpp: --ctx-size).`,
        `${url} 的上下文窗口只有 ${detail} 个 token，不够用；请调到 32768 或更大（Ollama：设置或 OLLAMA_CONTEXT_LENGTH；LM Studio：模型的加载设置；llama.cpp：--ctx-size）。`,
      );
      return { ...truncated, contextWindow: Number(detail) };
    }
    case 'not_an_api':
      return failure(
        'rejected',
        `${url} did not answer like a model API; check the URL, which usually ends in /v1.`,
        `${url} 的回应不像模型接口，请检查地址（通常以 /v1 结尾）。`,
      );
    case 'redirected':
      return failure(
        'rejected',
        `${url} redirects to ${detail}, and a key goes only where it was set for; if you trust that address, set it as the model's URL.`,
        `${url} 重定向到了 ${detail}，而密钥只会发往为它设置的地址；如果你信任新地址，请把它设为模型地址。`,
      );
    case 'bad_url':
      return failure(
        'rejected',
        `"${url}" is not a web address; give the model's URL in full, starting with http:// or https://.`,
        `“${url}”不是网址，请填写以 http:// 或 https:// 开头的完整模型地址。`,
      );
    case 'bad_key':
      return failure(
        'auth',
        `The API key for ${url} holds a character that no key has; paste it again in the agent's model settings.`,
        `${url} 的 API 密钥含有不该出现的字符，请在智能体的模型设置中重新粘贴。`,
      );
  }
}

function ofComplaint(complaint: Complaint, endpoint: ModelEndpoint): ModelFailure {
  const { status, text, retryAfterMs } = complaint;
  const url = shownUrl(endpoint);
  const said = quote([status, complaint.message].filter(Boolean).join(': '), endpoint);
  const wait = retryAfterMs === null ? {} : { retryAfterMs };

  const limited = failure(
    'rate_limit',
    `${url} is limiting the rate of requests (${said}); wait a while, or add a fallback provider.`,
    `${url} 正在限制请求频率（${said}），请稍候，或添加备用服务商。`,
  );

  if (/insufficient_quota/.test(text) && !/free/i.test(text) && DASHSCOPE.test(text + url))
    return { ...limited, retryAfterMs: THROTTLE_MS, ...wait };
  if (FILTERED.test(text)) return ofFault(new WireFault('filtered'), url);
  // Groq's word for a call that the model wrote badly. The next try is usually sound.
  if (/tool_use_failed/.test(text)) return ofFault(new WireFault('unfinished', said), url);
  if (status === 402 || BILLING.test(text)) {
    return failure(
      'billing',
      `The account at ${url} is out of credit (${said}); top it up, or choose another provider.`,
      `${url} 的账户额度已用完（${said}），请充值或换一个服务商。`,
    );
  }
  if (status === 401 || BAD_KEY.test(text)) {
    const [en, zh] = endpoint.apiKey
      ? ['refused the API key', '拒绝了 API 密钥']
      : ['needs an API key', '需要 API 密钥'];
    return failure(
      'auth',
      `${url} ${en}; set a valid key in the agent's model settings.`,
      `${url} ${zh}，请在智能体的模型设置中填写有效的密钥。`,
    );
  }
  if (status === 403) {
    return failure(
      'auth',
      `${url} denied access (${said}); check what the API key is allowed to use.`,
      `${url} 拒绝访问（${said}），请检查 API 密钥的权限。`,
    );
  }
  if (isOverflow(complaint)) {
    const overflow = failure(
      'overflow',
      `The conversation is too long for ${endpoint.model} at ${url}; start a new one, or choose a model with a larger context window.`,
      `对话超出了 ${url} 上 ${endpoint.model} 的上下文长度，请新建对话，或换用上下文更大的模型。`,
    );
    return { ...overflow, contextWindow: servedWindow(complaint) };
  }
  if (status === 429 || /rate_limit/.test(text)) return { ...limited, ...wait };
  if (status === null ? !/invalid/.test(text) : status >= 500 || status === 408 || status === 409) {
    const outage = failure(
      'outage',
      `${url} is having trouble (${said}); try again later, or add a fallback provider.`,
      `${url} 出现故障（${said}），请稍后重试，或添加备用服务商。`,
    );
    return { ...outage, ...wait };
  }
  return failure(
    'rejected',
    `${url} refused the request (${said}); check the URL and the model's name in the agent's model settings.`,
    `${url} 拒绝了请求（${said}），请在智能体的模型设置中检查地址和模型名称。`,
  );
}

export function failureOf(error: unknown, endpoint: ModelEndpoint): ModelFailure {
  const url = shownUrl(endpoint);
  const causes = causesOf(error);
  const fault = causes.find((cause) => cause instanceof WireFault);
  if (fault) return ofFault(fault, url);
  const network = networkFaultIn(error);
  if (network) return { kind: network.isLasting ? 'rejected' : 'unreachable', message: network.phrase };
  const complaint = complaintOf(error);
  if (complaint) return ofComplaint(complaint, endpoint);
  if (error instanceof SyntaxError) return ofFault(new WireFault('cut'), url);

  const root = causes.at(-1);
  const code = (root as NodeJS.ErrnoException | undefined)?.code;
  if (code === 'UND_ERR_SOCKET' || code === 'ECONNRESET') return ofFault(new WireFault('cut'), url);
  const { en, zh } = phraseOf(code ?? root);
  return failure(
    'unreachable',
    `Cannot reach the model at ${url} (${quote(en, endpoint)}); check the URL, the network and that the server is running.`,
    `无法连接 ${url} 的模型（${quote(zh, endpoint)}），请检查地址和网络，并确认服务已启动。`,
  );
}

/** A proxy gave up waiting, while the model behind it worked on. */
const GATEWAY_TIMEOUTS = [504, 524];

const NEVER_ASKED: WireFault['kind'][] = ['not_an_api', 'redirected', 'bad_url', 'bad_key'];

/** Whether a request that brought no output was turned away, or never arrived. A provider bills any other. */
export function wasTurnedAway(error: unknown, endpoint: ModelEndpoint): boolean {
  const fault = causesOf(error).find((cause) => cause instanceof WireFault);
  if (fault) return NEVER_ASKED.includes(fault.kind);
  const { kind } = failureOf(error, endpoint);
  const status = complaintOf(error)?.status;
  // An outage with no status is a stream that failed after the provider had accepted the request.
  return status ? !GATEWAY_TIMEOUTS.includes(status) : kind !== 'outage';
}
