/** One request, described once for both wrk and the checks that run beside it. */
export interface HttpRequest {
  method: string;
  path: string;
  bearer?: string;
  headers?: Record<string, string>;
  body?: object;
}

const TIMEOUT_MS = 30_000;

function headersOf({ bearer, headers, body }: HttpRequest): Record<string, string> {
  return {
    ...(bearer && { authorization: `Bearer ${bearer}` }),
    ...(body && { 'content-type': 'application/json' }),
    ...headers,
  };
}

/** Gives the JSON of a 2xx reply, and throws on any other. */
export async function send<Reply>(url: string, request: HttpRequest): Promise<Reply> {
  const { method, path, body } = request;
  const response = await fetch(url + path, {
    method,
    headers: headersOf(request),
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`${method} ${path} got ${response.status}: ${await response.text()}`);
  return (await response.json()) as Reply;
}

export function toWireFormat(url: string, request: HttpRequest): string {
  const body = request.body ? JSON.stringify(request.body) : '';
  const headers = {
    host: new URL(url).host,
    ...headersOf(request),
    ...(request.method !== 'GET' && { 'content-length': Buffer.byteLength(body) }),
  };
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  return [`${request.method} ${request.path} HTTP/1.1`, ...lines, '', body].join('\r\n');
}
