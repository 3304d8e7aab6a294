import type { Problem } from '#protocol';

const READ_TIMEOUT_MS = 8_000;
/** Draining or clearing millions takes a while. */
const CHANGE_TIMEOUT_MS = 300_000;

/** A refusal, or with status 0, no answer at all. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }

  /** Whether the same request could succeed later, or may have succeeded already. */
  get passing(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** `crypto.randomUUID` is missing on plain HTTP, which is how a tablet often reaches a server in the building. */
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

/** The admin API as one token sees it. Paths are below /v1/admin. */
export class AdminApi {
  readonly #token: string;
  readonly #onRefusedToken: () => void;
  /** The Idempotency-Key of each operation whose outcome is unknown. */
  readonly #unsettled = new Map<string, string>();

  constructor(token: string, onRefusedToken: () => void) {
    this.#token = token;
    this.#onRefusedToken = onRefusedToken;
  }

  get<T>(path: string, query: Record<string, string> = {}): Promise<T> {
    return this.send('GET', `${path}?${new URLSearchParams(query).toString()}`);
  }

  async send<T>(method: string, path: string, body?: object, headers?: Record<string, string>): Promise<T> {
    let reply: Response;
    try {
      reply = await fetch(`v1/admin/${path}`, {
        method,
        headers: { authorization: `Bearer ${this.#token}`, ...headers },
        body: body && JSON.stringify(body),
        signal: AbortSignal.timeout(method === 'GET' ? READ_TIMEOUT_MS : CHANGE_TIMEOUT_MS),
      });
      if (reply.ok) return (reply.status === 204 ? undefined : await reply.json()) as T;
    } catch {
      throw new ApiError(0, 'The server is out of reach.');
    }
    if (reply.status === 401) this.#onRefusedToken();
    // A proxy's error page is no JSON.
    const problem = (await reply.json().catch(() => null)) as Partial<Problem> | null;
    throw new ApiError(reply.status, problem?.detail ?? `The server is out of reach (HTTP ${reply.status}).`);
  }

  /** A drain, clear or bulk join. Asked for again after an unknown outcome, it has no second effect. */
  async operate<T>(path: string, body: object): Promise<T> {
    const request = JSON.stringify([path, body]);
    const key = this.#unsettled.get(request) ?? newKey();
    this.#unsettled.delete(request);
    try {
      return await this.send<T>('POST', path, body, { 'idempotency-key': key });
    } catch (error) {
      if (!(error instanceof ApiError && error.passing)) throw error;
      this.#unsettled.set(request, key);
      const advice = 'It may have gone through. Press the same button again: it will not be done twice.';
      throw new ApiError(error.status, `${error.message} ${advice}`);
    }
  }
}
