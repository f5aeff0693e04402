// Reads what a provider objected to, out of the many shapes that error bodies take.

export interface Complaint {
  status: number | null;
  /** The provider's own words. */
  message: string;
  /** The message, code, type and parameter together, for matching. */
  text: string;
  retryAfterMs: number | null;
}

interface ErrorBody {
  error?: unknown;
  message?: unknown;
  detail?: unknown;
  code?: unknown;
  type?: unknown;
  param?: unknown;
  /** OpenRouter keeps the upstream provider's error here. */
  metadata?: { raw?: unknown };
}

function innermost(body: unknown): ErrorBody {
  if (Array.isArray(body)) return innermost(body[0]);
  if (typeof body !== 'object' || body === null) return { message: body };
  const outer: ErrorBody = body;
  return outer.error ? { ...outer, ...innermost(outer.error) } : outer;
}

function retryAfterOf(headers: Headers | undefined, message: string): number | null {
  // Gemini says it only in words, and behind a gateway so do Groq and OpenAI.
  const [, hours = 0, minutes = 0, seconds] =
    /(?:retry|try again) in (?:(\d+)h)?(?:(\d+)m)?([\d.]+)s/i.exec(message) ?? [];
  const said = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000;
  const exact = Number.parseFloat(headers?.get('retry-after-ms') ?? '');
  const after = headers?.get('retry-after') || 'never';
  const wait = [exact, Number(after) * 1000, Date.parse(after) - Date.now(), said].find(Number.isFinite);
  return wait === undefined ? null : Math.max(0, wait);
}

const words = (...parts: unknown[]): string => parts.filter((part) => typeof part === 'string').join(' ');

/** Null when the provider never answered. Both SDKs' errors have the fields read here. */
export function complaintOf(error: unknown): Complaint | null {
  if (!(error instanceof Error)) return null;
  const { status, error: body, headers } = error as { status?: number; error?: unknown; headers?: Headers };
  if (!status && !body) return null;
  const inner = innermost(body);
  const message =
    words(inner.message, inner.detail, inner.metadata?.raw) || error.message.replace(/^\d+ /, '');
  const code = Number(inner.code);
  return {
    status: status ?? (code >= 400 && code < 600 ? code : null),
    message,
    text: words(message, inner.code, inner.type, inner.param),
    retryAfterMs: retryAfterOf(headers, message),
  };
}
